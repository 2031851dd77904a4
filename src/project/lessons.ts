/** Training on a project's labels, as they are or by their values. */
import { range } from '../compute/arrays';
import type { Job, Progress } from '../compute/job';
import { Random } from '../compute/random';
import type { Item } from '../data/item';
import { score } from '../evaluation/metrics';
import type { Learner } from '../models/config';
import { writeModel } from '../models/model';
import { dealFolds } from '../training/cross-validation';
import { pickTexts, type LabelledTexts } from '../training/examples';
import { TRAIN, type Base, type Trained } from '../training/learners';
import { trainRobustly } from '../valuation/robust';
import { pickStudy, type Study } from '../valuation/study';
import { Valuer } from '../valuation/valuer';
import { toBlobs } from './blobs';
import type { FinetunedRecord } from './records';

export interface Lesson {
  examples: LabelledTexts;
  /** To train on the values: the same rows, with what has been said of them. */
  robust?: Study;
  /** The project's other rows. */
  unlabelled: Item[];
  classes: string[];
  seed: number;
}

export interface FinetuneOptions {
  holdBack: boolean;
  epochs?: number;
}

export function teach(
  base: Base,
  learner: Learner,
  { examples, robust, seed, ...rest }: Lesson & { epochs?: number },
  job: Job,
  random = new Random(seed),
): Promise<Trained> {
  const settings = { ...rest, random };
  return robust
    ? trainRobustly(new Valuer(base), robust, { ...settings, learner }, job)
    : TRAIN[learner](base, examples, settings, job);
}

/** A fifth of each class, but never a class's first row. */
function rowsToHoldBack(labels: number[], random: Random): Set<number> {
  const folds = dealFolds(labels, random);
  return new Set(
    range(labels.length).filter((row) => !folds[row] && labels.indexOf(labels[row]) < row),
  );
}

export async function finetuneOn(
  base: Base,
  lesson: Lesson,
  { holdBack, epochs }: FinetuneOptions,
  job: Job,
): Promise<FinetunedRecord> {
  const { examples, robust, classes } = lesson;
  const random = new Random(lesson.seed);
  const held = holdBack ? rowsToHoldBack(examples.labels, random) : new Set<number>();
  const rows = range(examples.labels.length).filter((row) => !held.has(row));
  const train = {
    ...lesson,
    examples: pickTexts(examples, rows),
    robust: robust && pickStudy(robust, rows),
    epochs,
  };
  const test = pickTexts(examples, [...held]);
  const losses: number[] = [];
  const onProgress = (progress: Progress): void => {
    if (progress.loss !== undefined) losses.push(progress.loss);
    job.onProgress?.(progress);
  };

  const finetuned = await teach(base, 'finetune', train, { ...job, onProgress }, random);
  let comparison = null;
  if (held.size > 0) {
    const head = await teach(base, 'head', train, job, random);
    comparison = {
      head: score(await head.predict(test.texts, job), test.labels),
      finetune: score(await finetuned.predict(test.texts, job), test.labels),
    };
  }
  const files = toBlobs(writeModel(finetuned.model));
  return { files, classes, trainedRows: rows.length, losses, comparison, robust: !!robust };
}
