/** DVRL can fail without any error. These checks hold its values against independent ones. */
import { ascending, mean, sum } from '../../compute/arrays';

const FEWEST_ROWS = 20;
const LEAST_AGREEMENT = 0.15;
/** A label whose chance of being right is below this counts as doubted. */
const DOUBTED = 0.5;

/** The distance between the values at the 2nd and the 98th percentile. */
function breadth(values: readonly number[]): number {
  const order = ascending(values);
  const margin = Math.floor(order.length / 50);
  return values[order[order.length - 1 - margin]] - values[order[margin]];
}

/** `chances` are those of each label being right. Returns what is amiss, if anything is. */
export function diagnose(values: readonly number[], chances: readonly number[]): string[] {
  const doubted = chances.filter((chance) => chance < DOUBTED).length;
  if (values.length < FEWEST_ROWS || doubted === 0 || doubted === values.length) return [];
  const advice = 'Do not rely on these values; try another seed, or the method auto.';
  if (breadth(values) < 0.01 && breadth(chances) > 0.1) {
    return [
      `The estimator collapsed: nearly every row has the value ${mean(values).toFixed(2)}. ${advice}`,
    ];
  }
  // The chance that a sound row outranks a doubted one, by Mann and Whitney's rank sum.
  const ranks = ascending(values).map((row, rank) => (chances[row] < DOUBTED ? 0 : rank));
  const sound = values.length - doubted;
  const agreement = (sum(ranks) - (sound * (sound - 1)) / 2) / (sound * doubted) - 0.5;
  if (agreement >= LEAST_AGREEMENT) return [];
  return [
    agreement <= -LEAST_AGREEMENT
      ? `The estimator is inverted: it gives its highest values to the labels that look wrong. ${advice}`
      : `The estimator learned little: labels that look wrong rank about as high as the rest. ${advice}`,
  ];
}
