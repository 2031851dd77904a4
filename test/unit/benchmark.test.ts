import { beforeAll, expect, test } from 'vitest';
import { kernelChecks } from '../../src/benchmark/checks';
import { runCheck } from '../../src/benchmark/checks/check';
import { checkMatmul } from '../../src/benchmark/checks/layer';
import { forwardFlops } from '../../src/benchmark/flops';
import { problemsOf, resultText } from '../../src/benchmark/result';
import { selfTest } from '../../src/benchmark/self-test';
import { byTurns, timingOf } from '../../src/benchmark/timing';
import { MINILM } from '../../src/models/random-weights';
import { noGpu, startWasm } from './setup';

const BROWSER = { version: '1', userAgent: 'A browser', cores: 2, isolated: false };

beforeAll(startWasm);

test('every kernel agrees with its plain loops', async () => {
  const results = [];
  for (const [name, check] of kernelChecks()) results.push(await runCheck(name, check));
  expect(results.length).toBeGreaterThan(10);
  expect(results.filter(({ passed }) => !passed)).toEqual([]);
});

test.each([
  ['one wrong value', (values) => values.with(1234, values[1234] + 0.1), /relative error/],
  ['only zeros', (values) => values.fill(0), /relative error 1.0e\+0/],
  ['a NaN', (values) => values.with(7, NaN), /not a number/],
  ['too few values', (values) => values.subarray(1), /missing/],
  ['an error', () => Promise.reject(new Error('The GPU was lost.')), /GPU was lost/],
])('a kernel that gives %s is reported as a failure', async (_, spoil, detail) => {
  const result = await runCheck('matmul', async (inputs) => {
    const [[actual, expected], ...others] = await checkMatmul(inputs);
    return [...others, [await spoil(actual), expected]];
  });
  expect(result).toMatchObject({ passed: false, detail: expect.stringMatching(detail) });
  const text = resultText(BROWSER, [{ backend: 'wasm', checks: [result], figures: [] }]);
  expect(text).toContain('CPU (wasm) failed at matmul.');
  expect(text).toContain('FAIL matmul');
});

test('having no WebGPU is no problem, but an adapter that will not start is one', async () => {
  const absent = await selfTest(noGpu, 'webgpu');
  expect(problemsOf([absent])).toEqual([]);
  expect(resultText(BROWSER, [absent])).toContain('WebGPU: No WebGPU here.');
  const requestDevice = () => Promise.reject(new Error('The driver said no.'));
  const adapter = { features: new Set(['subgroups']), info: {}, limits: {}, requestDevice };
  const host = { ...noGpu, webgpu: async () => ({ requestAdapter: async () => adapter }) };
  const broken = await selfTest(host, 'webgpu');
  expect(problemsOf([broken])).toEqual(['WebGPU stopped: The driver said no.']);
  expect(resultText(BROWSER, [broken])).toContain('Features: subgroups');
});

test('sides take turns in both orders, and one that has used up the time sits out', async () => {
  let order = '';
  const side = (name, ms) => async () => ((order += name), ms);
  const timings = await byTurns([side('a', 100), side('b', 200), side('c', 5000)], 1);
  expect(order).toBe('abcbaab');
  expect(timings.map(({ median }) => median)).toEqual([100, 200, 5000]);
  expect(timingOf([9, 1, 2, 4])).toMatchObject({ median: 3, low: 1, high: 9 });
});

test("a pass's arithmetic counts each weight twice a token, and attention within each text", () => {
  const weights = 4 * 384 * 384 + 2 * 384 * 1536;
  const sequences = [Array(3), Array(5)];
  expect(forwardFlops(MINILM, sequences)).toBe(6 * (2 * 8 * weights + 4 * (9 + 25) * 384));
});
