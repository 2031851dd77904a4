import { textColumns, type ColumnChoice } from './columns';
import type { Item } from './item';
import { classesIn, joinClasses } from './label-cell';
import { questionText, readQuestions } from './questions';
import type { Table } from './table';

/** A table's texts, with each label as an index into `classes`: for questions, their letters. */
export interface Dataset {
  texts: Item[];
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

function joinedText(row: readonly string[], choice: ColumnChoice): string {
  const cells = textColumns(choice).map((at) => (choice.options ? questionText(row[at]) : row[at]));
  return cells.length === 1 ? cells[0] : cells.filter((cell) => cell.trim()).join('\n');
}

/** `known` classes keep their places. The others follow, sorted, each in its commonest spelling. */
export function toDataset(
  table: Pick<Table, 'rows'>,
  choice: ColumnChoice,
  known: readonly string[] = [],
): Dataset {
  const { label, options } = choice;
  const texts = table.rows.map((row) => joinedText(row, choice));
  if (options) return readQuestions(table.rows, texts, { options, label });

  const cells = table.rows.map((row) =>
    label === null ? '' : tidyClassName(joinClasses(classesIn(row[label]))),
  );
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
}

export function labelledPart(
  { texts, labels }: Pick<Dataset, 'texts' | 'labels'>,
  include: (row: number) => boolean = () => true,
): LabelledPart {
  const rows = [...labels.keys()].filter((row) => labels[row] !== null && include(row));
  return { rows, texts: rows.map((row) => texts[row]), labels: rows.map((row) => labels[row]!) };
}
