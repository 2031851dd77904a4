/** Products of matrices that live on the host, computed on the backend. */
import { chunks, pickRows, range, transpose, zeroMatrix, type Matrix } from './arrays';
import { matmul } from './kernels/matmul';
import { allocate, compute, upload } from './memory';

const ROWS_AT_ONCE = 8192;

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

export function product(left: Matrix, right: Matrix): Promise<Matrix> {
  return affine(left, right.data, new Float32Array(right.columns));
}

/** left' right, for matrices of any number of rows. */
export async function crossProduct(left: Matrix, right: Matrix): Promise<Matrix> {
  const total = zeroMatrix(left.columns, right.columns);
  for (const band of chunks(range(left.rows), ROWS_AT_ONCE)) {
    const { data } = await product(transpose(pickRows(left, band)), pickRows(right, band));
    for (let at = 0; at < data.length; at++) total.data[at] += data[at];
  }
  return total;
}
