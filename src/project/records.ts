/** What a project stores. These shapes are a released format: docs/formats.md has the rules. */
import type { ColumnChoice } from '../data/columns';
import type { Score } from '../evaluation/metrics';
import type { LabelledTexts } from '../training/examples';
import type { Valuation } from '../valuation/method';

export interface ProjectRecord {
  id: string;
  name: string;
  created: number;
  rowCount: number;
  /** Only ever added to: labels are indices into this list. */
  classes: string[];
  /** How the file spelled the first classes, before the user named them. */
  fileClasses: string[];
  seed: number;
}

/** The file as it was read. It never changes. */
export interface SourceRecord {
  columns: string[];
  rows: string[][];
  choice: ColumnChoice;
  labels: (number | null)[];
}

export interface TrustedFile extends LabelledTexts {
  name: string;
}

/** A valuation, with the place of each valued row in the file, and the label that was valued. */
export interface RowValues extends Valuation {
  rows: number[];
  labels: number[];
}

export interface FinetunedRecord {
  files: Record<string, Blob>;
  classes: string[];
  trainedRows: number;
  losses: number[];
  /** Both learners' scores on labels held back from both. */
  comparison: { head: Score; finetune: Score } | null;
}

/** What a project holds at most one of. */
export interface Parts {
  source: SourceRecord;
  trustedFile: TrustedFile;
  values: RowValues;
  finetuned: FinetunedRecord;
}
