/** How fast this machine runs an encoder, for saying beforehand how long a job will take. */
import { evenlySpaced, mean, sum, type Matrix } from '../compute/arrays';
import { PASS_TOKENS } from '../compute/packing';
import type { Random } from '../compute/random';
import type { Item } from '../data/item';
import { Encoder } from '../models/encoder';
import type { Model } from '../models/model';
import { pooledFeatures, scaleToUnitLength } from './features';

/** Measured on wasm; docs/performance.md has it. */
export const STEP_IN_FORWARD_PASSES = 3.7;
const SAMPLE_ROWS = 200;

/** Embeddings of the same shape, to rehearse on. */
export function madeUp(like: Matrix, random: Random): Matrix {
  return scaleToUnitLength({ ...like, data: like.data.map(() => random.uniform() - 0.4) });
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

const tokensOf = ({ tokenizer }: Model, text: Item): number =>
  tokenizer.encodeItem(text).flat().length;

/** The seconds for one forward pass over all of `texts`, from about half a pass of them. */
export async function passSeconds(model: Model, texts: readonly Item[]): Promise<number> {
  if (texts.length === 0) return 0;
  const perText = mean(evenlySpaced(texts, SAMPLE_ROWS).map((text) => tokensOf(model, text)));
  const sample = evenlySpaced(texts, Math.ceil(PASS_TOKENS / 2 / perText));
  const encoder = new Encoder(model.config, model.weights);
  const pass = (part: Item[]): Promise<Matrix> =>
    pooledFeatures(encoder, model.tokenizer, part, () => Promise.resolve());
  try {
    // The first pass compiles.
    await pass(sample.slice(0, 1));
    const seconds = await timed(() => pass(sample));
    return (seconds * perText * texts.length) / sum(sample.map((text) => tokensOf(model, text)));
  } finally {
    encoder.dispose();
  }
}
