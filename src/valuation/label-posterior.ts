/**
 * Each row's true class, given its text and the label it carries. A head on the trusted rows
 * gives the first beliefs. Each round then estimates how often each true class gets each label,
 * and refits out of fold on the classes that are now likeliest.
 */
import { range, rowOf, stackRows, sum, zeroMatrix, type Matrix } from '../compute/arrays';
import { checkpoint, type Job } from '../compute/job';
import { likeliest } from '../evaluation/metrics';
import { classProbabilities } from '../models/head';
import { choosePenalty, dealFolds, FOLDS, OutOfFold } from '../training/cross-validation';
import { fitHead } from '../training/fit-head';
import type { ValuationTask } from './method';

export interface LabelPosterior {
  /** [rows, classes], from a head on the trusted rows alone. */
  control: Matrix;
  /** [rows, classes] */
  posterior: Matrix;
}

const ROUNDS = 3;
const FIRST_NOISE_RATE = 0.2;

/** The chance that a row of class `truth` is given `label`. */
type NoiseTable = (truth: number, label: number) => number;

function evenNoise(rate: number, classes: number): NoiseTable {
  return (truth, label) => (truth === label ? 1 - rate : rate / (classes - 1));
}

function applyLabels(beliefs: Matrix, labels: readonly number[], noise: NoiseTable): Matrix {
  const posterior = zeroMatrix(beliefs.rows, beliefs.columns);
  labels.forEach((label, row) => {
    const joint = rowOf(beliefs, row).map((belief, truth) => (belief + 1e-9) * noise(truth, label));
    const total = sum(joint);
    rowOf(posterior, row).set(joint.map((value) => value / total));
  });
  return posterior;
}

/** Counts are pulled towards even noise, by one row for each cell, since most cells have few. */
function estimateNoise(posterior: Matrix, labels: readonly number[]): NoiseTable {
  const classes = posterior.columns;
  const counts = zeroMatrix(classes, classes);
  labels.forEach((label, row) => {
    rowOf(posterior, row).forEach((share, truth) => (rowOf(counts, truth)[label] += share));
  });
  const right = sum(range(classes).map((truth) => rowOf(counts, truth)[truth]));
  const even = evenNoise((labels.length - right + 1) / (labels.length + 2), classes);
  const totals = range(classes).map((truth) => sum(rowOf(counts, truth)));
  return (truth, label) =>
    (rowOf(counts, truth)[label] + classes * even(truth, label)) / (totals[truth] + classes);
}

export async function labelPosterior(task: ValuationTask, job: Job): Promise<LabelPosterior> {
  const { train, trusted, random } = task;
  const classes = task.classes.length;
  const penalty = await choosePenalty(trusted, classes, random, job);
  const control = await classProbabilities(
    await fitHead(trusted, { classes, penalty }),
    train.embeddings,
  );

  const embeddings = stackRows(train.embeddings, trusted.embeddings);
  const outOfFold = new OutOfFold(dealFolds(train.labels, random));
  let posterior = applyLabels(control, train.labels, evenNoise(FIRST_NOISE_RATE, classes));
  let done = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const guesses = likeliest(posterior);
    const labels = [...guesses.map(({ label }) => label), ...trusted.labels];
    const rowWeights = labels.map((_, row) => guesses.at(row)?.confidence ?? 1);
    const beliefs = await outOfFold.probabilities(
      { embeddings, labels },
      { classes, penalty, rowWeights },
      () =>
        checkpoint(job, { stage: 'Weighing the evidence', done: ++done, total: ROUNDS * FOLDS }),
    );
    posterior = applyLabels(beliefs, train.labels, estimateNoise(posterior, train.labels));
  }
  return { control, posterior };
}
