/** Limited-memory BFGS with a backtracking line search (Nocedal and Wright, algorithm 7.4). */
import { dot } from '../compute/arrays';

export type Objective = (point: Float64Array) => Promise<{ value: number; gradient: Float64Array }>;

interface Correction {
  move: Float64Array;
  change: Float64Array;
  curvature: number;
}

const HISTORY = 8;
const MOST_ITERATIONS = 150;
/** Losses are summed from 32-bit floats, so smaller relative gains are mostly noise. */
const LEAST_GAIN = 1e-5;

function addScaled(target: Float64Array, factor: number, addend: Float64Array): Float64Array {
  for (let at = 0; at < target.length; at++) target[at] += factor * addend[at];
  return target;
}

/** The gradient times the estimated inverse Hessian. */
function newtonStep(gradient: Float64Array, history: Correction[]): Float64Array {
  const result = gradient.slice();
  const weights = history.toReversed().map(({ move, change, curvature }) => {
    const weight = dot(move, result) / curvature;
    addScaled(result, -weight, change);
    return weight;
  });
  const last = history.at(-1);
  const scale = last
    ? last.curvature / dot(last.change, last.change)
    : 1 / Math.max(Math.sqrt(dot(gradient, gradient)), 1e-12);
  for (let at = 0; at < result.length; at++) result[at] *= scale;
  for (const { move, change, curvature } of history) {
    addScaled(result, weights.pop()! - dot(change, result) / curvature, move);
  }
  return result;
}

export async function minimise(objective: Objective, start: Float64Array): Promise<Float64Array> {
  let point = start;
  let here = await objective(point);
  const history: Correction[] = [];
  let smallGains = 0;
  for (let iteration = 0; iteration < MOST_ITERATIONS && smallGains < 3; iteration++) {
    const step = newtonStep(here.gradient, history);
    const promised = dot(step, here.gradient);
    let [next, there] = [point, here];
    for (let length = 1; ; length /= 4) {
      if (length < 1e-5) return point;
      next = addScaled(point.slice(), -length, step);
      there = await objective(next);
      if (there.value <= here.value - 1e-4 * length * promised) break;
    }
    const move = addScaled(next.slice(), -1, point);
    const change = addScaled(there.gradient.slice(), -1, here.gradient);
    const curvature = dot(move, change);
    if (curvature > 1e-12) history.push({ move, change, curvature });
    if (history.length > HISTORY) history.shift();
    smallGains = here.value - there.value <= LEAST_GAIN * here.value ? smallGains + 1 : 0;
    [point, here] = [next, there];
  }
  return point;
}
