/** Fine-tunes the whole encoder. It works on a copy, so a failure leaves the given model as it was. */
import { chunks, pickRows, placeRows, range, type Matrix } from '../compute/arrays';
import { checkpoint, type Job } from '../compute/job';
import { trimMemory } from '../compute/memory';
import type { Random } from '../compute/random';
import type { Model, TrainedModel } from '../models/model';
import { requireTwoClasses, type LabelledTexts } from './examples';
import { warmUpThenDecay } from './optimiser';
import { Trainer, type TrainerSettings } from './trainer';

export interface Recipe extends TrainerSettings {
  batchSize: number;
  /** When not given: as many as make `ENOUGH_STEPS`, but from 4 to 15. */
  epochs?: number;
}

export const DEFAULT_RECIPE: Recipe = {
  encoderRate: 1e-4,
  classifierRate: 3e-3,
  weightDecay: 0.01,
  clipNorm: 1,
  batchSize: 16,
};

const ENOUGH_STEPS = 150;

function planBatches(rows: number, recipe: Recipe, random: Random): number[][] {
  const stepsPerEpoch = Math.ceil(rows / recipe.batchSize);
  const enough = Math.ceil(ENOUGH_STEPS / stepsPerEpoch);
  const epochs = recipe.epochs ?? Math.min(Math.max(enough, 4), 15);
  return range(epochs).flatMap(() => chunks(random.shuffled(range(rows)), recipe.batchSize));
}

export async function finetune(
  model: Model,
  { texts, labels }: LabelledTexts,
  { classes, recipe, random }: { classes: string[]; recipe: Recipe; random: Random },
  job: Job = {},
): Promise<TrainedModel> {
  requireTwoClasses(labels);
  const { config, weights } = model;
  const hidden = config.hidden_size;
  const table = (data: Float32Array): Matrix => ({
    data,
    rows: data.length / hidden,
    columns: hidden,
  });

  // Only the words in the texts go to the device. AdamW would do nothing to the rest but shrink them.
  const encoded = texts.map((text) => model.tokenizer.encode(text));
  const words = [...new Set(encoded.flat())];
  const wordRows = new Map(words.map((id, row) => [id, row]));
  const sequences = encoded.map((ids) => ids.map((id) => wordRows.get(id)!));
  const wordWeight = pickRows(table(weights.embeddings.wordWeight), words).data;
  let shrinkage = 1;

  const head = {
    headWeight: random.normals(hidden * classes.length, 0.02),
    headBias: new Float32Array(classes.length),
  };
  const start = { ...weights, embeddings: { ...weights.embeddings, wordWeight } };
  const trainer = new Trainer({ config, weights: start, head }, recipe, random);
  try {
    const batches = planBatches(texts.length, recipe, random);
    const progress = { stage: 'Fine-tuning', done: 0, total: batches.length };
    await checkpoint(job, progress);
    for (const [step, rows] of batches.entries()) {
      const factor = warmUpThenDecay(step, batches.length);
      const batch = {
        sequences: rows.map((row) => sequences[row]),
        labels: rows.map((row) => labels[row]),
      };
      const { loss } = await trainer.step(batch, factor);
      shrinkage *= 1 - factor * recipe.encoderRate * recipe.weightDecay;
      await checkpoint(job, { ...progress, done: step + 1, loss });
    }

    const trained = await trainer.encoder.download();
    const allWords = weights.embeddings.wordWeight.map((value) => value * shrinkage);
    placeRows(table(allWords), words, table(trained.embeddings.wordWeight));
    trained.embeddings.wordWeight = allWords;
    const classifier = {
      learner: 'finetune',
      classes,
      head: await trainer.head.download(),
    } as const;
    return { ...model, weights: trained, classifier };
  } finally {
    trainer.dispose();
    trimMemory();
  }
}
