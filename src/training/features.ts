/**
 * Running texts through an encoder without training it. A question's features are one block for
 * each option, side by side, with zeros for an option that is not on offer.
 */
import { chunks, dot, range, rowOf, zeroMatrix, type Matrix } from '../compute/arrays';
import { checkpoint, type Job } from '../compute/job';
import { compute } from '../compute/memory';
import { pack, planPasses } from '../compute/packing';
import type { Random } from '../compute/random';
import { subspan } from '../compute/span';
import { isQuestion, offered, partsOf, type Item } from '../data/item';
import { Encoder } from '../models/encoder';
import { classProbabilities, scoresOptions } from '../models/head';
import type { Model, TrainedModel } from '../models/model';
import type { Tokenizer } from '../models/tokenizer';

/** Texts are tokenised this many at a time, so that memory does not grow with their number. */
const TEXTS_AT_ONCE = 512;

export function featureMatrix(texts: readonly Item[], hidden: number): Matrix {
  return zeroMatrix(texts.length, hidden * (isQuestion(texts[0]) ? texts[0].options.length : 1));
}

/** What the encoder pools from each text. `afterPass` hears how many are done. */
export async function pooledFeatures(
  encoder: Encoder,
  tokenizer: Tokenizer,
  texts: readonly Item[],
  afterPass: (done: number) => Promise<void>,
  dropout?: Random,
): Promise<Matrix> {
  const hidden = encoder.config.hidden_size;
  const features = featureMatrix(texts, hidden);
  for (const group of chunks(range(texts.length), TEXTS_AT_ONCE)) {
    const sequences = group.flatMap((row) => tokenizer.encodeItem(texts[row]));
    const places = group.flatMap((row) => {
      const text = texts[row];
      return (isQuestion(text) ? offered(text) : [0]).map((block) => ({ row, block }));
    });
    for (const pass of planPasses(sequences)) {
      const data = await compute(() => {
        const pooled = encoder.encode(pack(pass.map((at) => sequences[at])), dropout);
        return subspan(pooled, 0, pass.length * hidden);
      });
      if (!data.every(Number.isFinite)) {
        throw new Error('The model gave numbers that are not finite; its weights may be damaged.');
      }
      pass.forEach((sequence, at) => {
        const { row, block } = places[sequence];
        rowOf(features, row).set(data.subarray(at * hidden, (at + 1) * hidden), block * hidden);
      });
      await afterPass(places[pass[pass.length - 1]].row + 1);
    }
  }
  return features;
}

export function scaleToUnitLength(features: Matrix): Matrix {
  for (let row = 0; row < features.rows; row++) {
    const values = rowOf(features, row);
    const length = Math.max(Math.sqrt(dot(values, values)), 1e-12);
    for (let at = 0; at < values.length; at++) values[at] /= length;
  }
  return features;
}

/**
 * What a head reads: a text's unit-length embedding, or for an option the product of its
 * embedding and its question's, element by element. Equal weights on that give their cosine.
 */
export async function headFeatures(
  texts: readonly Item[],
  embed: (plain: string[]) => Promise<Matrix>,
): Promise<Matrix> {
  const embeddings = await embed(texts.flatMap(partsOf));
  if (!isQuestion(texts[0])) return embeddings;
  const features = featureMatrix(texts, embeddings.columns);
  let next = 0;
  texts.filter(isQuestion).forEach((text, row) => {
    const question = rowOf(embeddings, next++);
    for (const block of offered(text)) {
      const product = rowOf(embeddings, next++).map((value, at) => value * question[at]);
      rowOf(features, row).set(product, block * embeddings.columns);
    }
  });
  return features;
}

/** As `pooledFeatures`, with an encoder that is made for the purpose. */
export async function modelFeatures(
  { config, weights, tokenizer }: Model,
  texts: readonly Item[],
  job: Job,
  dropout?: Random,
): Promise<Matrix> {
  const encoder = new Encoder(config, weights);
  const afterPass = (done: number): Promise<void> =>
    checkpoint(job, { stage: 'Predicting', done, total: texts.length });
  try {
    return await pooledFeatures(encoder, tokenizer, texts, afterPass, dropout);
  } finally {
    encoder.dispose();
  }
}

/** Class probabilities, a row for each text. */
export async function predict(
  model: TrainedModel,
  texts: readonly Item[],
  job: Job = {},
): Promise<Matrix> {
  const { learner, head } = model.classifier;
  if (texts.length > 0 && scoresOptions(head) !== isQuestion(texts[0])) {
    throw new Error(
      scoresOptions(head)
        ? 'This model chooses among options, and these rows have none.'
        : 'This model sorts texts into classes, and these rows are multiple-choice questions.',
    );
  }
  const features =
    learner === 'head'
      ? await headFeatures(texts, async (plain) =>
          scaleToUnitLength(await modelFeatures(model, plain, job)),
        )
      : await modelFeatures(model, texts, job);
  return classProbabilities(head, features);
}
