/** The softmax layer that turns a text's features into class probabilities. */
import { rowOf, sum, zeroMatrix, type Matrix } from '../compute/arrays';
import type { DenseNames } from '../compute/dense';
import { matmul } from '../compute/kernels/matmul';
import { allocate, compute, upload } from '../compute/memory';

/** `headWeight` is [features, classes]. */
export type Head = Record<DenseNames<'head'>, Float32Array>;

const ROWS_AT_ONCE = 8192;

function softmaxInPlace(logits: Float32Array): void {
  const peak = Math.max(...logits);
  for (let at = 0; at < logits.length; at++) logits[at] = Math.exp(logits[at] - peak);
  const total = sum(logits);
  for (let at = 0; at < logits.length; at++) logits[at] /= total;
}

export async function classProbabilities(head: Head, features: Matrix): Promise<Matrix> {
  const [inner, columns] = [features.columns, head.headBias.length];
  const result = zeroMatrix(features.rows, columns);
  for (let first = 0; first < features.rows; first += ROWS_AT_ONCE) {
    const rows = Math.min(ROWS_AT_ONCE, features.rows - first);
    const logits = await compute(() => {
      const a = upload(features.data.subarray(first * inner, (first + rows) * inner));
      const [b, bias] = [upload(head.headWeight), upload(head.headBias)];
      const out = allocate(rows * columns);
      matmul({ a, b, bias, out, rows, inner, columns });
      return out;
    });
    result.data.set(logits, first * columns);
  }
  for (let row = 0; row < result.rows; row++) softmaxInPlace(rowOf(result, row));
  return result;
}
