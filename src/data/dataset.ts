import { textColumns, type ColumnChoice } from './columns';
import type { Item } from './item';
import { classesIn, joinClasses, splitClasses } from './label-cell';
import { questionText, readQuestions } from './questions';
import type { Table } from './table';
import { isOwnHeader } from './writers/layout';

/** A table's texts, with each label as an index into `classes`: for questions, their letters. */
export interface Dataset {
  texts: Item[];
  labels: (number | null)[];
  classes: string[];
  /** Where a row may have any number of classes. `labels` then has each row's `leadOf`. */
  sets?: (number[] | null)[];
}

/** In order, and with none twice. */
export const asSet = (labels: readonly number[]): number[] =>
  [...new Set(labels)].sort((a, b) => a - b);

/** What stands for a set of classes where one label is wanted. */
export const leadOf = (set: readonly number[] | null): number | null => set && (set[0] ?? 0);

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

function joinedText(row: readonly string[], choice: ColumnChoice): string {
  const cells = textColumns(choice).map((at) => (choice.options ? questionText(row[at]) : row[at]));
  return cells.length === 1 ? cells[0] : cells.filter((cell) => cell.trim()).join('\n');
}

/** `known` classes keep their places. The others follow, sorted, each in its commonest spelling. */
export function toDataset(
  table: Pick<Table, 'rows'> & Partial<Pick<Table, 'columns'>>,
  choice: ColumnChoice,
  known: readonly string[] = [],
): Dataset {
  const { label, options } = choice;
  const texts = table.rows.map((row) => joinedText(row, choice));
  if (options) return readQuestions(table.rows, texts, { options, label });

  const written = table.rows.map((row) => (label === null ? '' : row[label]));
  const separators = table.columns && isOwnHeader(table.columns) ? [';'] : undefined;
  const lists = choice.multiLabel ? splitClasses(written, separators) : undefined;
  const cells = (
    lists?.flatMap((list) => list ?? []) ?? written.map((cell) => joinClasses(classesIn(cell)))
  ).map(tidyClassName);
  const counts = new Map<string, number>();
  for (const cell of cells) if (cell) counts.set(cell, (counts.get(cell) ?? 0) + 1);

  const names = new Map(known.map((name) => [classKey(name), name]));
  for (const [name] of [...counts].sort((a, b) => b[1] - a[1])) {
    if (!names.has(classKey(name))) names.set(classKey(name), name);
  }
  const added = [...names.values()].slice(known.length);
  const classes = [...known, ...added.sort(new Intl.Collator('en', { numeric: true }).compare)];
  const indices = new Map(classes.map((name, index) => [classKey(name), index]));
  const sets = lists?.map(
    (list) => list && asSet(list.map((name) => indices.get(classKey(name))!)),
  );
  if (sets) return { texts, labels: sets.map(leadOf), classes, sets };
  return {
    texts,
    labels: cells.map((cell) => (cell ? indices.get(classKey(cell))! : null)),
    classes,
  };
}

export interface LabelledPart {
  /** Where each one is in the whole. */
  rows: number[];
  texts: Item[];
  labels: number[];
  sets?: number[][];
}

export function labelledPart(
  { texts, labels, sets }: Omit<Dataset, 'classes'>,
  include: (row: number) => boolean = () => true,
): LabelledPart {
  const rows = [...labels.keys()].filter((row) => labels[row] !== null && include(row));
  return {
    rows,
    texts: rows.map((row) => texts[row]),
    labels: rows.map((row) => labels[row]!),
    ...(sets && { sets: rows.map((row) => sets[row]!) }),
  };
}
