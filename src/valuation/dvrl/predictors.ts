/**
 * DVRL's reward. Each mask over a batch trains a linear predictor from zero, which is then scored
 * on the trusted rows. The predictors' weights stand side by side, so one matmul serves them all.
 */
import { dot, range, rowOf, sum, transposed, type Matrix } from '../../compute/arrays';
import { crossEntropy } from '../../compute/kernels/cross-entropy';
import { matmul } from '../../compute/kernels/matmul';
import { allocate, compute, upload } from '../../compute/memory';
import type { Random } from '../../compute/random';
import type { Span } from '../../compute/span';
import type { LabelledEmbeddings } from '../../training/examples';

const DESCENT_STEPS = 8;

/**
 * Returns a function that centres embeddings and scales their widest direction to a variance of
 * one. On such features a few steps of gradient descent, at one fixed rate, go a long way.
 */
export function conditioner(embeddings: Matrix, random: Random): (matrix: Matrix) => Matrix {
  const { rows, columns } = embeddings;
  const mean = new Float64Array(columns);
  embeddings.data.forEach((value, at) => (mean[at % columns] += value / rows));
  const shifted = (matrix: Matrix, scale: number): Matrix => ({
    ...matrix,
    data: matrix.data.map((value, at) => (value - mean[at % columns]) * scale),
  });

  const centred = shifted(embeddings, 1);
  let direction = random.normals(columns, 1);
  let variance = 1;
  for (let turn = 0; turn < 12; turn++) {
    const next = new Float32Array(columns);
    for (let row = 0; row < rows; row++) {
      const values = rowOf(centred, row);
      const along = dot(values, direction) / rows;
      for (let at = 0; at < columns; at++) next[at] += along * values[at];
    }
    variance = Math.max(Math.sqrt(dot(next, next)), 1e-6);
    direction = next.map((value) => value / variance);
  }
  return (matrix) => shifted(matrix, variance ** -0.5);
}

/** Minus the mean log-loss on `trusted`, for each mask. Both sets are conditioned and end in ones. */
export async function rewards(
  batch: LabelledEmbeddings,
  masks: readonly (readonly number[])[],
  trusted: LabelledEmbeddings,
  classes: number,
): Promise<number[]> {
  const [count, inner] = [masks.length, batch.embeddings.columns];
  const columns = count * classes;
  const rate = 0.75 * Math.min(classes, 8);
  // Negative row weights turn cross-entropy's gradient into the descent step itself.
  const shares = masks.map((mask) => -rate / Math.max(1, sum(mask)));

  const losses = await compute(() => {
    const predictors = upload(new Float32Array(inner * columns));
    /** A pass over some rows, to be run any number of times; it leaves gradients in `logits`. */
    const prepare = (
      { embeddings, labels }: LabelledEmbeddings,
      weightOf: (row: number, mask: number) => number,
    ): (() => { logits: Span; losses: Span }) => {
      const { rows } = embeddings;
      const cells = new Float32Array(rows * count);
      const a = upload(embeddings.data);
      const spans = {
        labels: upload(Int32Array.from(cells, (_, at) => labels[Math.floor(at / count)])),
        weights: upload(cells.map((_, at) => weightOf(Math.floor(at / count), at % count))),
        logits: allocate(rows * columns),
        losses: allocate(rows * count),
      };
      return () => {
        matmul({ a, b: predictors, out: spans.logits, rows, inner, columns });
        crossEntropy({ ...spans, rows: rows * count, classes });
        return spans;
      };
    };

    const { data, rows } = batch.embeddings;
    const a = upload(transposed(data, rows, inner));
    const pass = prepare(batch, (row, mask) => masks[mask][row] * shares[mask]);
    for (let step = 0; step < DESCENT_STEPS; step++) {
      const b = pass().logits;
      matmul({ a, b, out: predictors, rows: inner, inner: rows, columns, accumulate: true });
    }
    return prepare(trusted, () => 1 / trusted.labels.length)().losses;
  });
  return range(count).map(
    (mask) => -sum(trusted.labels.map((_, row) => losses[row * count + mask])),
  );
}
