import type { Job } from '../compute/job';
import type { Random } from '../compute/random';
import type { LabelledEmbeddings } from '../training/examples';

export interface ValuationTask {
  train: LabelledEmbeddings;
  /** Rows whose labels are taken to be right. */
  trusted: LabelledEmbeddings;
  classes: readonly string[];
  random: Random;
}

export interface Valuation {
  /** For each training row, from 0 to 1. Low is harmful. */
  values: number[];
  /** For each training row, its likeliest true class. */
  suggestions: number[];
  /** What the user should know before relying on the values. */
  warnings: string[];
}

export type ValuationMethod = (task: ValuationTask, job: Job) => Promise<Valuation>;
