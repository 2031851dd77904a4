/** Fine-tunes the whole encoder. It works on a copy, so a failure leaves the given model as it was. */
import { chunks, pickRows, placeRows, range, type Matrix } from '../compute/arrays';
import { checkpoint, type Job } from '../compute/job';
import { trimMemory } from '../compute/memory';
import type { Random } from '../compute/random';
import { isQuestion, offered } from '../data/item';
import type { Head } from '../models/head';
import { poolerOf, type Model, type TrainedModel } from '../models/model';
import { requireLearnable, type WeightedTexts } from './examples';
import { warmUpThenDecay } from './optimiser';
import { Trainer, type TrainerSettings } from './trainer';

export interface Recipe extends TrainerSettings {
  batchSize: number;
  warmUpPercent: number;
  /** `first` is BERT's own way: the first token through the pooler. Such a model is not exported. */
  pooling: 'mean' | 'first';
  /** When not given: as many as make `ENOUGH_STEPS`, but from 4 to 15. */
  epochs?: number;
}

export const DEFAULT_RECIPE: Recipe = {
  encoderRate: 1e-4,
  classifierRate: 3e-3,
  weightDecay: 0.01,
  clipNorm: 1,
  batchSize: 16,
  warmUpPercent: 10,
  pooling: 'mean',
};

/** Lee, Yim and Dharhan's, which is Hugging Face's Trainer with its standard heads. */
export const PAPER_RECIPE: Recipe = {
  encoderRate: 2e-5,
  classifierRate: 2e-5,
  weightDecay: 0.01,
  clipNorm: 1,
  batchSize: 16,
  warmUpPercent: 0,
  pooling: 'first',
  epochs: 3,
};

/** For fine-tuning before valuation, with the optimiser and the rate of the DVRL paper. */
export const ADAX_RECIPE: Recipe = { ...DEFAULT_RECIPE, rule: 'adax', encoderRate: 4e-5 };

const ENOUGH_STEPS = 150;

export function epochsFor(rows: number, recipe: Recipe, fewest = 4): number {
  const enough = Math.ceil(ENOUGH_STEPS / Math.ceil(rows / recipe.batchSize));
  return recipe.epochs ?? Math.min(Math.max(enough, fewest), 15);
}

function planBatches(rows: number, recipe: Recipe, random: Random): number[][] {
  const epoch = (): number[][] => chunks(random.shuffled(range(rows)), recipe.batchSize);
  return range(epochsFor(rows, recipe)).flatMap(epoch);
}

export function requireTunable({ weights }: Model): void {
  if (weights.distances) throw new Error('Winnow cannot fine-tune MPNet. Use the head, or a BERT.');
}

/** A layer as `transformers` starts one. */
function newLayer(inputs: number, outputs: number, random: Random): [Float32Array, Float32Array] {
  return [random.normals(inputs * outputs, 0.02), new Float32Array(outputs)];
}

interface Tuning {
  classes: string[];
  recipe: Recipe;
  random: Random;
  /** The last layer to go on from, in place of a random one. */
  head?: Head;
}

export async function finetune(
  model: Model,
  { texts, labels, weights: rowWeights }: WeightedTexts,
  { classes, recipe, random, head: earlierHead }: Tuning,
  job: Job = {},
): Promise<TrainedModel> {
  if (!earlierHead) requireLearnable({ texts, labels });
  requireTunable(model);
  const { config, weights } = model;
  const hidden = config.hidden_size;
  const table = (data: Float32Array): Matrix => ({
    data,
    rows: data.length / hidden,
    columns: hidden,
  });

  // Only the words in the texts go to the device. AdamW would do nothing to the rest but shrink them.
  const encoded = texts.map((text) => model.tokenizer.encodeItem(text));
  const words = [...new Set(encoded.flat(2))];
  const wordRows = new Map(words.map((id, row) => [id, row]));
  const sequences = encoded.map((own) =>
    own.map((ids) =>
      Object.assign(
        ids.map((id) => wordRows.get(id)!),
        { second: ids.second },
      ),
    ),
  );
  const targets = texts.map((text, row) =>
    isQuestion(text) ? offered(text).indexOf(labels[row]) : labels[row],
  );
  const wordWeight = pickRows(table(weights.embeddings.wordWeight), words).data;
  let shrinkage = 1;

  const [headWeight, headBias] = newLayer(
    hidden,
    isQuestion(texts[0]) ? 1 : classes.length,
    random,
  );
  const head = earlierHead ?? { headWeight, headBias };
  const start = { ...weights, embeddings: { ...weights.embeddings, wordWeight } };
  if (recipe.pooling === 'first') {
    const [poolerWeight, poolerBias] = newLayer(hidden, hidden, random);
    start.pooler = poolerOf(model) ?? { poolerWeight, poolerBias };
  }
  const trainer = new Trainer({ config, weights: start, head }, recipe, random);
  try {
    const batches = planBatches(texts.length, recipe, random);
    const progress = { stage: 'Fine-tuning', done: 0, total: batches.length };
    await checkpoint(job, progress);
    for (const [step, rows] of batches.entries()) {
      const factor = warmUpThenDecay(step, batches.length, recipe.warmUpPercent);
      const batch = {
        sequences: rows.flatMap((row) => sequences[row]),
        labels: rows.map((row) => targets[row]),
        options: rows.map((row) => sequences[row].length),
        weights: rowWeights && rows.map((row) => rowWeights[row]),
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
