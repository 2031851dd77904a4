/** Running texts through an encoder without training it. */
import { chunks, dot, placeRows, range, rowOf, zeroMatrix, type Matrix } from '../compute/arrays';
import { checkpoint, type Job } from '../compute/job';
import { compute } from '../compute/memory';
import { pack, planPasses } from '../compute/packing';
import { subspan } from '../compute/span';
import { Encoder } from '../models/encoder';
import { classProbabilities } from '../models/head';
import type { TrainedModel } from '../models/model';
import type { Tokenizer } from '../models/tokenizer';

/** Texts are tokenised this many at a time, so that memory does not grow with their number. */
const TEXTS_AT_ONCE = 512;

/** The mean of each text's last states. `afterPass` hears how many texts are done. */
export async function pooledFeatures(
  encoder: Encoder,
  tokenizer: Tokenizer,
  texts: readonly string[],
  afterPass: (done: number) => Promise<void>,
): Promise<Matrix> {
  const columns = encoder.config.hidden_size;
  const features = zeroMatrix(texts.length, columns);
  for (const group of chunks(range(texts.length), TEXTS_AT_ONCE)) {
    const sequences = group.map((row) => tokenizer.encode(texts[row]));
    for (const pass of planPasses(sequences)) {
      const data = await compute(() => {
        const pooled = encoder.encode(pack(pass.map((at) => sequences[at])));
        return subspan(pooled, 0, pass.length * columns);
      });
      if (!data.every(Number.isFinite)) {
        throw new Error('The model gave numbers that are not finite; its weights may be damaged.');
      }
      const rows = pass.map((at) => group[at]);
      placeRows(features, rows, { data, rows: rows.length, columns });
      await afterPass(rows[rows.length - 1] + 1);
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

/** Class probabilities, a row for each text. */
export async function predict(
  model: TrainedModel,
  texts: readonly string[],
  job: Job = {},
): Promise<Matrix> {
  const encoder = new Encoder(model.config, model.weights);
  try {
    const features = await pooledFeatures(encoder, model.tokenizer, texts, (done) =>
      checkpoint(job, { stage: 'Predicting', done, total: texts.length }),
    );
    const { learner, head } = model.classifier;
    return await classProbabilities(
      head,
      learner === 'head' ? scaleToUnitLength(features) : features,
    );
  } finally {
    encoder.dispose();
  }
}
