/** Fits a head to embeddings: multinomial logistic regression, its products on the backend. */
import { rowOf, sum, transposed, zeroMatrix, type Matrix } from '../compute/arrays';
import { crossEntropy } from '../compute/kernels/cross-entropy';
import { matmul } from '../compute/kernels/matmul';
import { allocate, compute, read, release, upload } from '../compute/memory';
import type { Head } from '../models/head';
import { classCounts, type LabelledEmbeddings } from './examples';
import { minimise, type Objective } from './lbfgs';

export interface HeadSettings {
  classes: number;
  /** The loss is the rows' weighted sum plus half this times the squared weights: sklearn's 1 / C. */
  penalty: number;
  /** One for each row; 1 by default. */
  rowWeights?: readonly number[];
  /** An earlier fit with the same classes, to start from. */
  start?: Head;
}

export const DEFAULT_PENALTY = 1 / 30;
/** Next to nothing, but it keeps the bias of a class with no rows finite. */
const BIAS_PENALTY = 1e-3;

/** Adds a last column of ones, which makes a bias the last row of the weights. */
export function withOnes(matrix: Matrix): Matrix {
  const result = zeroMatrix(matrix.rows, matrix.columns + 1);
  for (let row = 0; row < matrix.rows; row++) rowOf(result, row).fill(1).set(rowOf(matrix, row));
  return result;
}

/** Row weights that give every class that has rows the same total. */
export function balancedWeights(labels: readonly number[], classes: number): number[] {
  const counts = classCounts(labels, classes);
  const present = counts.filter(Boolean).length;
  return labels.map((label) => labels.length / (present * counts[label]));
}

export async function fitHead(examples: LabelledEmbeddings, settings: HeadSettings): Promise<Head> {
  const { classes, penalty, start } = settings;
  const { data, rows, columns } = withOnes(examples.embeddings);
  const firstBias = (columns - 1) * classes;
  const spans = {
    features: upload(data),
    byColumn: upload(transposed(data, rows, columns)),
    labels: upload(Int32Array.from(examples.labels)),
    weights: upload(Float32Array.from(settings.rowWeights ?? examples.labels.map(() => 1))),
    losses: allocate(rows),
  };

  const objective: Objective = async (point) => {
    const { features, byColumn, labels, weights, losses } = spans;
    const [slopes, rowLosses] = await Promise.all([
      compute(() => {
        const [logits, out] = [allocate(rows * classes), allocate(point.length)];
        const b = upload(new Float32Array(point));
        matmul({ a: features, b, out: logits, rows, inner: columns, columns: classes });
        crossEntropy({ logits, labels, weights, losses, rows, classes });
        matmul({ a: byColumn, b: logits, out, rows: columns, inner: rows, columns: classes });
        return out;
      }),
      read(losses),
    ]);
    const gradient = new Float64Array(slopes);
    let value = sum(rowLosses);
    for (let at = 0; at < point.length; at++) {
      const pull = (at < firstBias ? penalty : BIAS_PENALTY) * point[at];
      gradient[at] += pull;
      value += 0.5 * pull * point[at];
    }
    return { value, gradient };
  };

  try {
    const first = new Float64Array(columns * classes);
    first.set(start?.headWeight ?? []);
    first.set(start?.headBias ?? [], firstBias);
    const best = new Float32Array(await minimise(objective, first));
    return { headWeight: best.slice(0, firstBias), headBias: best.slice(firstBias) };
  } finally {
    release(...Object.values(spans));
  }
}
