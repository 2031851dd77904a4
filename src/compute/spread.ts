/** Where a cloud of rows lies, and how it is spread. */
import { dot, meanRow, rowOf, type Matrix } from './arrays';
import type { Random } from './random';

/** Less than this is rounding error. */
const LEAST_VARIANCE = 1e-6;

export function centred(matrix: Matrix, mean: Float32Array = meanRow(matrix)): Matrix {
  return { ...matrix, data: matrix.data.map((value, at) => value - mean[at % matrix.columns]) };
}

export function scaled(matrix: Matrix, factor: number): Matrix {
  return { ...matrix, data: matrix.data.map((value) => value * factor) };
}

/** Centred, with a mean squared length of one, so that every encoder's rows are on one scale. */
export function standardised(matrix: Matrix): Matrix {
  const shifted = centred(matrix);
  const variance = dot(shifted.data, shifted.data) / matrix.rows;
  return scaled(shifted, Math.max(variance, LEAST_VARIANCE) ** -0.5);
}

/** Of centred rows, by power iteration. */
export function widestDirection(
  matrix: Matrix,
  random: Random,
): { direction: Float32Array; variance: number } {
  const { rows, columns } = matrix;
  let direction = random.normals(columns, 1);
  let variance = 1;
  for (let turn = 0; turn < 12; turn++) {
    const next = new Float32Array(columns);
    for (let row = 0; row < rows; row++) {
      const values = rowOf(matrix, row);
      const along = dot(values, direction) / rows;
      for (let at = 0; at < columns; at++) next[at] += along * values[at];
    }
    variance = Math.max(Math.sqrt(dot(next, next)), LEAST_VARIANCE);
    direction = next.map((value) => value / variance);
  }
  return { direction, variance };
}
