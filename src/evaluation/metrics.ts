import { argmax, range, rowOf, sum, type Matrix } from '../compute/arrays';

export interface Prediction {
  label: number;
  confidence: number;
}

export interface Score {
  rows: number;
  accuracy: number;
  macroF1: number;
}

export function likeliest(probabilities: Matrix): Prediction[] {
  return range(probabilities.rows).map((row) => {
    const values = rowOf(probabilities, row);
    const label = argmax(values);
    return { label, confidence: values[label] };
  });
}

/** Macro-F1 averages over the classes that are true or predicted for some row, as sklearn does. */
export function score(probabilities: Matrix, truth: readonly number[]): Score {
  const predicted = likeliest(probabilities).map(({ label }) => label);
  const right = truth.filter((label, row) => label === predicted[row]);
  const f1s = [...new Set([...truth, ...predicted])].map((label) => {
    const count = (labels: readonly number[]): number => labels.filter((l) => l === label).length;
    return (2 * count(right)) / (count(truth) + count(predicted));
  });
  return {
    rows: truth.length,
    accuracy: right.length / truth.length,
    macroF1: sum(f1s) / f1s.length,
  };
}
