/** Which column holds the text, and which the label. */
import { LABEL_NAMES, nameKey, NOT_LABEL_NAMES, TEXT_NAMES } from './column-names';
import { plural, type Table } from './table';

export interface ColumnChoice {
  text: number;
  label: number | null;
}

const SAMPLE_ROWS = 5000;
const LETTER = /\p{L}/u;
const MISSING_MARK = /^(#?n\/?a|nan|null)$/i;

function sampleOf(table: Table, column: number): string[] {
  return table.rows.slice(0, SAMPLE_ROWS).map((row) => row[column].trim());
}

/** A column with a usual name for labels, and with labels in it if there is such a one. */
function namedLabels(table: Table, others: number[]): number | undefined {
  const keys = table.columns.map(nameKey);
  // In Winnow's own export, `label` is the current label, and any other column an older one.
  const names = keys.includes('labelsource') ? ['label'] : LABEL_NAMES;
  const found = names.flatMap((name) => others.filter((column) => keys[column] === name));
  return found.find((column) => table.rows.some((row) => row[column].trim())) ?? found.at(0);
}

function findNamed(table: Table, name: string): number {
  const exact = table.columns.indexOf(name);
  const column = exact >= 0 ? exact : table.columns.map(nameKey).indexOf(nameKey(name));
  if (column >= 0) return column;
  const names = table.columns.map((other) => `"${other}"`).join(', ');
  throw new Error(`There is no column named "${name}". The columns are ${names}.`);
}

/** `text`, or else the wordiest of the columns with a usual name for texts, or else of all. */
function likeliestText(table: Table, others: number[]): number {
  const keys = table.columns.map(nameKey);
  const plain = others.find((column) => keys[column] === 'text');
  if (plain !== undefined) return plain;
  const named = others.filter((column) => TEXT_NAMES.some((name) => keys[column].endsWith(name)));
  const candidates = named.length > 0 ? named : others;
  const letters = candidates.map(
    (column) => [...new Set(sampleOf(table, column))].join('').replace(/\P{L}/gu, '').length,
  );
  return candidates[letters.indexOf(Math.max(...letters))] ?? 0;
}

/** The only column that is mostly filled with a few repeated values. Of several, none is guessed. */
function onlyCategorical(table: Table, others: number[]): number | null {
  const candidates = others.filter((column) => {
    if (NOT_LABEL_NAMES.includes(nameKey(table.columns[column]))) return false;
    const sample = sampleOf(table, column);
    const cells = sample.filter(Boolean).map(nameKey);
    const distinct = new Set(cells).size;
    const few =
      distinct > 1 && distinct < cells.length && distinct <= Math.max(20, cells.length / 5);
    return few && cells.length >= sample.length / 2;
  });
  return candidates.length === 1 ? candidates[0] : null;
}

/** Takes the columns that are named, and guesses the rest. */
export function chooseColumns(
  table: Table,
  named: { text?: string; label?: string } = {},
): ColumnChoice {
  const except = (taken: number | null | undefined): number[] =>
    [...table.columns.keys()].filter((column) => column !== taken);
  const namedText = named.text === undefined ? null : findNamed(table, named.text);
  const label =
    named.label === undefined
      ? namedLabels(table, except(namedText))
      : findNamed(table, named.label);
  const text = namedText ?? likeliestText(table, except(label));
  return { text, label: label ?? onlyCategorical(table, except(text)) };
}

/** What makes this choice unusable, if anything, and what is only worth knowing. */
export function reviewColumns(
  { columns, rows }: Table,
  { text, label }: ColumnChoice,
): { problem?: string; notes: string[] } {
  const name = `"${columns[text]}"`;
  const notes: string[] = [];
  if (text === label) {
    return { problem: `The column ${name} cannot hold both the texts and the labels.`, notes };
  }
  if (!rows.some((row) => LETTER.test(row[text]))) {
    return { problem: `The column ${name} holds no text.`, notes };
  }
  const empty = rows.filter((row) => row[text].trim() === '').length;
  if (empty > 0) notes.push(`Kept ${plural(empty, 'row')} with no text in ${name}.`);
  const mark = label !== null && rows.find((row) => MISSING_MARK.test(row[label].trim()))?.[label];
  if (mark) notes.push(`"${mark}" is read as a class. If it means no label, empty those cells.`);
  return { notes };
}
