/** The softmax layer that turns a text's features into class probabilities. */
import { range, rowOf, sum, zeroMatrix, type Matrix } from '../compute/arrays';
import type { DenseNames } from '../compute/dense';
import { matmul } from '../compute/kernels/matmul';
import { allocate, compute, upload } from '../compute/memory';

/** `headWeight` is [features, classes]. */
export type Head = Record<DenseNames<'head'>, Float32Array>;

const ROWS_AT_ONCE = 8192;
const NOT_ON_OFFER = -1e4;

/** A head with one output scores each option's block of features, and the softmax is across those. */
export function scoresOptions({ headBias }: Head): boolean {
  return headBias.length === 1;
}

/** The same numbers, with a row for each option. */
export function optionRows({ data, rows, columns }: Matrix, hidden: number): Matrix {
  return { data, rows: (rows * columns) / hidden, columns: hidden };
}

/** What to add to each option's score, so that one with no features gets no probability. */
export function optionOffsets(options: Matrix): Float32Array {
  return Float32Array.from(range(options.rows), (row) =>
    rowOf(options, row).some(Boolean) ? 0 : NOT_ON_OFFER,
  );
}

function softmaxInPlace(logits: Float32Array): void {
  let peak = -Infinity;
  for (const logit of logits) if (logit > peak) peak = logit;
  for (let at = 0; at < logits.length; at++) logits[at] = Math.exp(logits[at] - peak);
  const total = sum(logits);
  for (let at = 0; at < logits.length; at++) logits[at] /= total;
}

/** `features` times `weight`, plus `bias`, on the backend. */
export async function affine(
  features: Matrix,
  weight: Float32Array,
  bias: Float32Array,
): Promise<Matrix> {
  const [inner, columns] = [features.columns, bias.length];
  const result = zeroMatrix(features.rows, columns);
  for (let first = 0; first < features.rows; first += ROWS_AT_ONCE) {
    const rows = Math.min(ROWS_AT_ONCE, features.rows - first);
    const part = await compute(() => {
      const a = upload(features.data.subarray(first * inner, (first + rows) * inner));
      const out = allocate(rows * columns);
      matmul({ a, b: upload(weight), bias: upload(bias), out, rows, inner, columns });
      return out;
    });
    result.data.set(part, first * columns);
  }
  return result;
}

async function optionScores({ headWeight, headBias }: Head, features: Matrix): Promise<Matrix> {
  const options = optionRows(features, headWeight.length);
  const [{ data }, offsets] = [await affine(options, headWeight, headBias), optionOffsets(options)];
  const scores = data.map((score, at) => score + offsets[at]);
  return { data: scores, rows: features.rows, columns: features.columns / options.columns };
}

export async function classProbabilities(head: Head, features: Matrix): Promise<Matrix> {
  const result = await (scoresOptions(head)
    ? optionScores(head, features)
    : affine(features, head.headWeight, head.headBias));
  for (let row = 0; row < result.rows; row++) softmaxInPlace(rowOf(result, row));
  return result;
}
