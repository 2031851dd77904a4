import type { Job } from '../compute/job';
import { Random } from '../compute/random';
import { isQuestion } from '../data/item';
import type { Embedder } from '../training/embedder';
import { requireTwoClasses, type LabelledTexts } from '../training/examples';
import { dvrl } from './dvrl/dvrl';
import type { Valuation, ValuationMethod } from './method';

/** `auto` is whichever method measures best, and may change between releases. */
export const VALUATION_METHODS = { auto: dvrl, dvrl } satisfies Record<string, ValuationMethod>;

export type MethodName = keyof typeof VALUATION_METHODS;

export interface TextValuationTask {
  train: LabelledTexts;
  trusted: LabelledTexts;
  classes: readonly string[];
  seed: number;
}

export async function valueTexts(
  method: MethodName,
  embedder: Embedder,
  { train, trusted, classes, seed }: TextValuationTask,
  job: Job,
): Promise<Valuation> {
  if (train.labels.length === 0) throw new Error('There are no labelled rows to value.');
  if (isQuestion(train.texts[0])) throw new Error('Winnow cannot value multiple-choice rows.');
  requireTwoClasses(trusted.labels, 'The trusted rows');
  const task = {
    train: await embedder.embedLabelled(train, job),
    trusted: await embedder.embedLabelled(trusted, job),
    classes,
    random: new Random(seed),
  };
  return VALUATION_METHODS[method](task, job);
}
