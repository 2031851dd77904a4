/** Which column holds the text, and which the label. */
import { LABEL_NAMES, nameKey, TEXT_NAMES } from './column-names';
import { plural, type Table } from './table';

export interface ColumnChoice {
  text: number;
  label: number | null;
}

const SAMPLE_ROWS = 5000;

const LETTER = /\p{L}/u;

function sampleOf(table: Table, column: number): string[] {
  return table.rows.slice(0, SAMPLE_ROWS).map((row) => row[column].trim());
}

function findKnown(
  table: Table,
  names: readonly string[],
  taken: number | null,
): number | undefined {
  const keys = table.columns.map((name, column) => (column === taken ? '' : nameKey(name)));
  return names.map((name) => keys.indexOf(name)).find((column) => column >= 0);
}

function findNamed(table: Table, name: string): number {
  const exact = table.columns.indexOf(name);
  const column = exact >= 0 ? exact : table.columns.map(nameKey).indexOf(nameKey(name));
  if (column >= 0) return column;
  const names = table.columns.map((other) => `"${other}"`).join(', ');
  throw new Error(`There is no column named "${name}". The columns are ${names}.`);
}

/** The column with the most letters, not counting repeated cells. */
function wordiest(table: Table, taken: number | null): number {
  const letters = table.columns.map((_, column) =>
    column === taken
      ? -1
      : [...new Set(sampleOf(table, column))].join('').replace(/\P{L}/gu, '').length,
  );
  return letters.indexOf(Math.max(...letters));
}

/** The only column that is mostly filled with a few repeated values. Of several, none is guessed. */
function onlyCategorical(table: Table, text: number): number | null {
  const candidates = [...table.columns.keys()].filter((column) => {
    const sample = sampleOf(table, column);
    const cells = sample.filter(Boolean).map(nameKey);
    const distinct = new Set(cells).size;
    const few =
      distinct > 1 && distinct < cells.length && distinct <= Math.max(20, cells.length / 5);
    return column !== text && few && cells.length >= sample.length / 2;
  });
  return candidates.length === 1 ? candidates[0] : null;
}

/** Takes the columns that are named, and guesses the rest. */
export function chooseColumns(
  table: Table,
  named: { text?: string; label?: string } = {},
): ColumnChoice {
  const namedText = named.text === undefined ? null : findNamed(table, named.text);
  const label =
    named.label === undefined
      ? (findKnown(table, LABEL_NAMES, namedText) ?? null)
      : findNamed(table, named.label);
  const text = namedText ?? findKnown(table, TEXT_NAMES, label) ?? wordiest(table, label);
  return { text, label: label ?? onlyCategorical(table, text) };
}

/** What makes this choice unusable, if anything, and what is only worth knowing. */
export function reviewColumns(
  { columns, rows }: Table,
  { text, label }: ColumnChoice,
): { problem?: string; note?: string } {
  const name = `"${columns[text]}"`;
  if (text === label)
    return { problem: `The column ${name} cannot hold both the texts and the labels.` };
  if (!rows.some((row) => LETTER.test(row[text])))
    return { problem: `The column ${name} holds no text.` };
  const empty = rows.filter((row) => row[text].trim() === '').length;
  return empty > 0 ? { note: `Kept ${plural(empty, 'row')} with no text in ${name}.` } : {};
}
