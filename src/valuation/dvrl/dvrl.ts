/**
 * Data valuation by reinforcement learning (Yoon et al. 2020; for text, Kulshreshtha and Upadhyay
 * 2020). Each step draws masks over a batch by the rows' values, trains a predictor on each, and
 * moves the values towards the masks that did best on the trusted rows.
 *
 * As published it is erratic on frozen embeddings. Here many masks serve as each other's
 * baseline, the reward is log-loss, and the values start at the chance that each label is right.
 */
import {
  pickRows,
  range,
  rowOf,
  stackRows,
  sum,
  zeroMatrix,
  type Matrix,
} from '../../compute/arrays';
import { checkpoint, type Job } from '../../compute/job';
import { trimMemory } from '../../compute/memory';
import { quoted } from '../../data/table';
import { likeliest } from '../../evaluation/metrics';
import { pickExamples } from '../../training/cross-validation';
import type { LabelledEmbeddings } from '../../training/examples';
import { withOnes } from '../../training/fit-head';
import { warmUpThenDecay } from '../../training/optimiser';
import { labelPosterior } from '../label-posterior';
import type { Valuation, ValuationTask } from '../method';
import { Estimator, type EstimatorInput } from './estimator';
import { conditioner, rewards } from './predictors';

const STEPS = 150;
const MASKS = 16;
const BATCH_ROWS = 256;
/** Any faster, and the estimator fits the quirks of the trusted rows. */
const RATE = 3e-4;
/** The prior's log-odds are tempered, so that the masks still try both ways for most rows. */
const PRIOR_WEIGHT = 0.5;
const TRUSTED_ROWS_PER_STEP = 1024;
const STAND_INS = 5;
const FEW_TRUSTED_ROWS = 100;

const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

/** A class with no trusted rows would be judged wholly wrong, so a few of its own rows stand in. */
function coverEveryClass(task: ValuationTask): { trusted: LabelledEmbeddings; warnings: string[] } {
  const { train, trusted, classes, random } = task;
  const covered = new Set(trusted.labels);
  const missing = [...new Set(train.labels)].filter((label) => !covered.has(label));
  if (missing.length === 0) return { trusted, warnings: [] };
  const order = random.shuffled(range(train.labels.length));
  const standIns = pickExamples(
    train,
    missing.flatMap((label) =>
      order.filter((row) => train.labels[row] === label).slice(0, STAND_INS),
    ),
  );
  const names = quoted(missing.map((label) => classes[label]));
  return {
    trusted: {
      embeddings: stackRows(trusted.embeddings, standIns.embeddings),
      labels: [...trusted.labels, ...standIns.labels],
    },
    warnings: [
      `No trusted row is labelled ${names}, so values for those labels are less reliable.`,
    ],
  };
}

function describeRows({ embeddings, labels }: LabelledEmbeddings, control: Matrix): EstimatorInput {
  const described = zeroMatrix(embeddings.rows, embeddings.columns + control.columns);
  const marginal = { ...control, data: control.data.slice() };
  labels.forEach((label, row) => {
    rowOf(described, row).set(rowOf(embeddings, row));
    rowOf(described, row)[embeddings.columns + label] = 1;
    rowOf(marginal, row)[label] = 1 - rowOf(control, row)[label];
  });
  return { described, marginal };
}

/** REINFORCE for independent draws: the gradient of minus the standardised reward, by logit. */
function policyGradient(
  chances: readonly number[],
  masks: readonly (readonly number[])[],
  earned: readonly number[],
): Float32Array {
  const mean = sum(earned) / earned.length;
  const spread = Math.sqrt(sum(earned.map((reward) => (reward - mean) ** 2)) / earned.length);
  const advantages = earned.map((reward) => (reward - mean) / (spread + 1e-6));
  return Float32Array.from(
    chances,
    (chance, row) =>
      -sum(masks.map((mask, at) => advantages[at] * (mask[row] - chance))) / masks.length,
  );
}

/** Trains the estimator, and returns each row's value. `priorLogits` is where the values start. */
export async function reinforce(
  { train, trusted, classes, random }: ValuationTask,
  { control, priorLogits }: { control: Matrix; priorLogits: readonly number[] },
  job: Job,
): Promise<number[]> {
  const condition = conditioner(train.embeddings, random);
  const [trainSet, trustedSet] = [train, trusted].map(({ embeddings, labels }) => ({
    embeddings: withOnes(condition(embeddings)),
    labels,
  }));
  const input = describeRows(train, control);
  const sample = ({ labels }: LabelledEmbeddings, count: number): number[] =>
    random.shuffled(range(labels.length)).slice(0, count);

  const estimator = new Estimator(input, RATE, random);
  try {
    for (const step of range(STEPS)) {
      const rows = sample(train, BATCH_ROWS);
      const batchInput = {
        described: pickRows(input.described, rows),
        marginal: pickRows(input.marginal, rows),
      };
      const corrections = await estimator.corrections(batchInput);
      const chances = rows.map((row, at) => sigmoid(priorLogits[row] + corrections[at]));
      const masks = range(MASKS).map(() =>
        chances.map((chance) => Number(random.uniform() < chance)),
      );
      const judges = pickExamples(trustedSet, sample(trusted, TRUSTED_ROWS_PER_STEP));
      const earned = await rewards(pickExamples(trainSet, rows), masks, judges, classes.length);
      const loss = -sum(earned) / MASKS;
      if (!Number.isFinite(loss)) throw new Error('Valuing stopped: its loss was not finite.');
      estimator.learn(
        batchInput,
        policyGradient(chances, masks, earned),
        warmUpThenDecay(step, STEPS, 10),
      );
      await checkpoint(job, { stage: 'Learning the values', done: step + 1, total: STEPS, loss });
    }
    const corrections = await estimator.corrections(input);
    return priorLogits.map((logit, row) => sigmoid(logit + corrections[row]));
  } finally {
    estimator.dispose();
    trimMemory();
  }
}

export async function dvrl(given: ValuationTask, job: Job): Promise<Valuation> {
  const { trusted, warnings } = coverEveryClass(given);
  const { length } = given.trusted.labels;
  if (length < FEW_TRUSTED_ROWS) {
    warnings.push(`With only ${length} trusted rows, expect right labels among the lowest values.`);
  }
  const task = { ...given, trusted };
  const { control, posterior } = await labelPosterior(task, job);
  const priorLogits = task.train.labels.map((label, row) => {
    const chances = rowOf(posterior, row);
    const others = sum(chances.with(label, 0));
    return PRIOR_WEIGHT * Math.log((chances[label] + 1e-12) / (others + 1e-12));
  });
  const values = await reinforce(task, { control, priorLogits }, job);
  return { values, suggestions: likeliest(posterior).map(({ label }) => label), warnings };
}
