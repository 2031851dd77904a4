import { range, rowOf, type Matrix } from '../compute/arrays';

/** One minus the probability of the likeliest class (Lewis and Gale 1994). Higher is picked first. */
export function leastCertainty(probabilities: Matrix): number[] {
  return range(probabilities.rows).map((row) => 1 - Math.max(...rowOf(probabilities, row)));
}
