import { beforeAll, expect, test } from 'vitest';
import { range, zeroMatrix } from '../../src/compute/arrays';
import { Random } from '../../src/compute/random';
import { dvrl, reinforce } from '../../src/valuation/dvrl/dvrl';
import { Estimator } from '../../src/valuation/dvrl/estimator';
import { matrix, startWasm } from './setup';

beforeAll(startWasm);

const classes = ['a', 'b', 'c'];
const isFlipped = (row) => row % 5 === 0;

/** Three clusters. With `flip`, every fifth label is moved to the next class. */
function clusters(count, seed, flip = false) {
  const random = new Random(seed);
  const rows = range(count).map((row) =>
    [...random.normals(8, 0.25)].map((x, at) => x + Number(at === row % 3)),
  );
  return {
    embeddings: matrix(rows),
    labels: range(count).map((row) => (row + Number(flip && isFlipped(row))) % 3),
  };
}

const task = (changes = {}) => ({
  train: clusters(200, 1, true),
  trusted: clusters(45, 2),
  classes,
  random: new Random(0),
  ...changes,
});

function found(values) {
  const lowest = range(values.length)
    .sort((a, b) => values[a] - values[b])
    .slice(0, values.length / 5);
  return lowest.filter(isFlipped).length / lowest.length;
}

test('dvrl ranks wrong labels lowest, suggests the right ones, and repeats with its seed', async () => {
  const { values, suggestions, warnings } = await dvrl(task(), {});
  expect(found(values)).toBeGreaterThanOrEqual(0.95);
  expect(suggestions.filter((label, row) => label === row % 3).length).toBeGreaterThanOrEqual(195);
  expect(warnings).toEqual([expect.stringContaining('only 45 trusted rows')]);
  expect((await dvrl(task(), {})).values).toEqual(values);
});

test('the reinforcement learning finds them by itself, with no prior and no marginal input', async () => {
  const control = zeroMatrix(200, 3);
  expect(
    found(await reinforce(task(), { control, priorLogits: range(200).map(() => 0) }, {})),
  ).toBeGreaterThan(0.7);
});

test('a class with no trusted row is named, and its rows are not all condemned', async () => {
  const all = clusters(45, 2);
  const kept = range(45).filter((row) => row % 3 !== 2);
  const rows = kept.map((row) => [...all.embeddings.data.subarray(8 * row, 8 * row + 8)]);
  const trusted = { embeddings: matrix(rows), labels: kept.map((row) => row % 3) };
  const { values, warnings } = await dvrl(task({ trusted }), {});
  expect(warnings[0]).toContain('"c"');
  expect(found(values)).toBeGreaterThan(0.8);
});

test.each([
  [
    'identical rows',
    { embeddings: matrix(range(12).map(() => range(8))), labels: range(12).map((row) => row % 3) },
  ],
  ['one row', clusters(1, 1)],
])('%s get values from 0 to 1', async (_, train) => {
  const { values } = await dvrl(task({ train }), {});
  expect(values.filter((value) => value >= 0 && value <= 1)).toHaveLength(train.labels.length);
});

test('the estimator can fit a target that needs both of its inputs', async () => {
  const random = new Random(0);
  const [described, marginal] = [5, 2].map((width) =>
    matrix(range(32).map(() => [...random.normals(width, 1)])),
  );
  const target = range(32).map((row) => Math.abs(described.data[5 * row]) - marginal.data[2 * row]);
  const estimator = new Estimator({ described, marginal }, 1e-2, random);
  let errors;
  for (const step of range(200)) {
    errors = (await estimator.corrections({ described, marginal })).map(
      (value, row) => value - target[row],
    );
    estimator.learn({ described, marginal }, errors, 1 - step / 200);
  }
  expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.05);
});
