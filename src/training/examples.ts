import type { Matrix } from '../compute/arrays';
import { isQuestion, type Item } from '../data/item';

/** A label is an index into a list of classes that is kept elsewhere, or into a question's options. */
export interface LabelledTexts {
  texts: Item[];
  labels: number[];
}

/** Rows that count for as much as their weights, or all alike. */
export interface WeightedTexts extends LabelledTexts {
  weights?: number[];
}

export interface LabelledEmbeddings {
  embeddings: Matrix;
  labels: readonly number[];
}

export function pickTexts({ texts, labels }: LabelledTexts, rows: number[]): LabelledTexts {
  return { texts: rows.map((row) => texts[row]), labels: rows.map((row) => labels[row]) };
}

export function joinTexts(first: LabelledTexts, second: LabelledTexts): LabelledTexts {
  return { texts: [...first.texts, ...second.texts], labels: [...first.labels, ...second.labels] };
}

export function classCounts(labels: readonly number[], classes: number): number[] {
  const counts = new Array<number>(classes).fill(0);
  for (const label of labels) counts[label]++;
  return counts;
}

export function requireTwoClasses(labels: readonly number[], what = 'The labelled rows'): void {
  const found = new Set(labels).size;
  if (found < 2) {
    throw new Error(
      `${what} must cover at least two classes, but cover ${found ? 'one' : 'none'}.`,
    );
  }
}

/** One answered question teaches something, while one class teaches nothing. */
export function isLearnable(labels: readonly number[], multipleChoice: boolean): boolean {
  return new Set(labels).size >= (multipleChoice ? 1 : 2);
}

export function requireLearnable({ texts, labels }: LabelledTexts): void {
  if (!isQuestion(texts[0])) requireTwoClasses(labels);
}

/** With fewer labels, a fifth is too few to score on and too many to spare. */
export const FEWEST_TO_HOLD_BACK = 50;
