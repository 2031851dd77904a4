/** Opening a command's files. */
import { messageOf } from '../compute/faults';
import { nameKey } from '../data/column-names';
import { chooseColumns, reviewColumns, textColumns, type ColumnChoice } from '../data/columns';
import { toDataset, type Dataset } from '../data/dataset';
import { heldTable, streamTable } from '../data/read-table';
import { plural, quoted, type Table, type TableStream } from '../data/table';
import { openFile } from './host/files';
import { say } from './host/terminal';
import type { FileOptions } from './options';

/** The columns of a file that is not held are guessed from this many rows. */
const GUESSING_ROWS = 5000;

export interface Input extends Dataset {
  table: Table;
  columns: ColumnChoice;
}

async function openTable(path: string, header?: boolean): Promise<Table> {
  return heldTable(streamTable(path, await openFile(path), header));
}

export async function readInput(
  path: string,
  options: FileOptions,
  knownClasses: readonly string[] | 'no labels' = [],
): Promise<Input> {
  return inputOf(path, await openTable(path, options.header), options, knownClasses);
}

/** `part` says that the table has only the file's first rows. */
function inputOf(
  path: string,
  table: Table,
  options: FileOptions,
  knownClasses: readonly string[] | 'no labels',
  part = false,
): Input {
  const columns = chooseColumns(table, options);
  const { problem, notes } = reviewColumns(table, columns);
  for (const note of [...table.notes, ...(part ? [] : notes)]) say(`${path}: ${note}`);
  if (problem) throw new Error(`${path}: ${problem} Name the column of texts with --text.`);
  try {
    const dataset =
      knownClasses === 'no labels'
        ? toDataset(table, { ...columns, label: null })
        : toDataset(table, columns, knownClasses);
    return { table, columns, ...dataset };
  } catch (error) {
    const hint = 'If the rows are not multiple choice, pass --no-options.';
    throw new Error(`${path}: ${messageOf(error)} ${hint}`, { cause: error });
  }
}

function textsIn({ table, columns }: Input): string {
  const names = (list: number[]): string => quoted(list.map((at) => table.columns[at]));
  const options = columns.options ? `, options in ${names(columns.options)}` : '';
  return `texts in ${names(textColumns(columns))}${options}`;
}

/** For commands that use no labels. It says which column it took. */
export async function readTexts(path: string, options: FileOptions): Promise<Input> {
  const input = await readInput(path, options, 'no labels');
  say(`${path}: ${textsIn(input)}.`);
  return input;
}

/** As `readTexts`, without holding the rows. */
export async function streamTexts(
  path: string,
  options: FileOptions,
): Promise<{ table: TableStream; columns: ColumnChoice }> {
  const table = streamTable(path, await openFile(path), options.header);
  const first = inputOf(
    path,
    heldTable(table, GUESSING_ROWS),
    options,
    'no labels',
    table.count > GUESSING_ROWS,
  );
  say(`${path}: ${textsIn(first)}.`);
  return { table, columns: first.columns };
}

/** `trainClasses` are given for a second file, whose labels must be of the same kind. */
export async function readLabelled(
  path: string,
  options: FileOptions,
  trainClasses?: readonly string[],
): Promise<Input> {
  const input = await readInput(path, options, trainClasses);
  const { table, columns, labels, classes } = input;
  if (columns.label === null || labels.every((label) => label === null)) {
    const names = table.columns.join(', ');
    throw new Error(`Found no labels in ${path}. Name their column with --label (${names}).`);
  }
  say(`${path}: ${textsIn(input)}, labels in "${table.columns[columns.label]}".`);

  const known = trainClasses?.length ?? classes.length;
  if (classes.length > known && !columns.options) {
    const unseen = `${path} has labels that no training row has: ${quoted(classes.slice(known))}.`;
    if (labels.every((other) => other === null || other >= known)) throw new Error(unseen);
    say(unseen);
  }
  return input;
}

/** The true labels of another file's rows: in a lone column, or one named `true_label` or `label`. */
export async function readTruth(
  path: string,
  of: Input,
  classes: readonly string[],
): Promise<Pick<Dataset, 'labels' | 'classes'>> {
  const guessed = await openTable(path);
  const table =
    guessed.rows.length === of.texts.length ? guessed : await openTable(path, !guessed.header);
  if (table.rows.length !== of.texts.length) {
    throw new Error(
      `${path} has ${plural(guessed.rows.length, 'row')}, and must have one for each of the ${of.texts.length} that are valued.`,
    );
  }
  const names = table.columns.map(nameKey);
  const label =
    names.length === 1
      ? 0
      : ['truelabel', 'label'].map((name) => names.indexOf(name)).find((at) => at >= 0);
  if (label === undefined)
    throw new Error(`${path} has several columns, and none is named true_label.`);
  const truth = toDataset(table, { text: label, label }, classes);
  if (truth.labels.every((each) => each === null || each >= classes.length)) {
    throw new Error(`${path} has none of the labels ${quoted(classes)}.`);
  }
  return truth;
}
