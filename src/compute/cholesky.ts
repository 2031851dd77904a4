import { dot, range, rowOf, transposed, type Matrix } from './arrays';

/** Solves (square + ridge I) X = right, for a symmetric `square` with no negative eigenvalue. */
export function solveRidge(square: Matrix, ridge: number, right: Matrix): Matrix {
  const size = square.rows;
  const lower: Float64Array[] = [];
  for (let row = 0; row < size; row++) {
    const own = (lower[row] = Float64Array.from(rowOf(square, row).subarray(0, row + 1)));
    for (let column = 0; column < row; column++) {
      const known = dot(own.subarray(0, column), lower[column]);
      own[column] = (own[column] - known) / lower[column][column];
    }
    own[row] = Math.sqrt(own[row] + ridge - dot(own.subarray(0, row), own));
  }

  const solutions = transposed(right.data, size, right.columns);
  for (const column of range(right.columns)) {
    const x = Float64Array.from(solutions.subarray(column * size, (column + 1) * size));
    for (let row = 0; row < size; row++) {
      x[row] = (x[row] - dot(x.subarray(0, row), lower[row])) / lower[row][row];
    }
    for (let row = size - 1; row >= 0; row--) {
      const [own, value] = [lower[row], (x[row] /= lower[row][row])];
      for (let at = 0; at < row; at++) x[at] -= own[at] * value;
    }
    solutions.set(x, column * size);
  }
  return { ...right, data: transposed(solutions, right.columns, size) };
}
