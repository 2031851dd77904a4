import type { ColumnChoice } from './columns';
import type { Table } from './table';

/** A table's texts, with each label as an index into `classes`. */
export interface Dataset {
  texts: string[];
  labels: (number | null)[];
  classes: string[];
}

export const tidyClassName = (name: string): string =>
  name.normalize('NFC').trim().replace(/\s+/g, ' ');

/** Equal for spellings of one class: case, width, spacing, a full stop, or pandas's 1.0 for 1. */
export function classKey(name: string): string {
  return tidyClassName(name)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=[^.])\.$/, '')
    .replace(/^(-?\d+)\.0+$/, '$1');
}

/** `known` classes keep their places. The others follow, sorted, each in its commonest spelling. */
export function toDataset(
  table: Pick<Table, 'rows'>,
  { text, label }: ColumnChoice,
  known: readonly string[] = [],
): Dataset {
  const cells = table.rows.map((row) => (label === null ? '' : tidyClassName(row[label])));
  const counts = new Map<string, number>();
  for (const cell of cells) if (cell) counts.set(cell, (counts.get(cell) ?? 0) + 1);

  const names = new Map(known.map((name) => [classKey(name), name]));
  for (const [name] of [...counts].sort((a, b) => b[1] - a[1])) {
    if (!names.has(classKey(name))) names.set(classKey(name), name);
  }
  const added = [...names.values()].slice(known.length);
  const classes = [...known, ...added.sort(new Intl.Collator('en', { numeric: true }).compare)];
  const indices = new Map(classes.map((name, index) => [classKey(name), index]));
  return {
    texts: table.rows.map((row) => row[text]),
    labels: cells.map((cell) => (cell ? indices.get(classKey(cell))! : null)),
    classes,
  };
}

export interface LabelledPart {
  /** Where each one is in the whole. */
  rows: number[];
  texts: string[];
  labels: number[];
}

export function labelledPart(
  { texts, labels }: Pick<Dataset, 'texts' | 'labels'>,
  include: (row: number) => boolean = () => true,
): LabelledPart {
  const rows = [...labels.keys()].filter((row) => labels[row] !== null && include(row));
  return { rows, texts: rows.map((row) => texts[row]), labels: rows.map((row) => labels[row]!) };
}
