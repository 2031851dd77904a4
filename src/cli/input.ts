/** Opening what a command works on: its files and its model. */
import { existsSync, statSync } from 'node:fs';
import { startBackend } from '../compute/backend';
import { messageOf } from '../compute/faults';
import { chooseColumns, reviewColumns, textColumns, type ColumnChoice } from '../data/columns';
import { toDataset, type Dataset } from '../data/dataset';
import { readTable } from '../data/read-table';
import { quoted, type Table } from '../data/table';
import { fetchModel } from '../models/source';
import { loadBase, type Base } from '../training/learners';
import { embeddingFiles, modelSource } from './host/cache';
import { nodeCompute } from './host/compute';
import { readIfThere } from './host/files';
import { say, terminalJob } from './host/terminal';
import type { FileOptions, ModelOptions } from './options';

export interface Input extends Dataset {
  table: Table;
  columns: ColumnChoice;
}

export async function readInput(
  path: string,
  options: FileOptions,
  knownClasses: readonly string[] | 'no labels' = [],
): Promise<Input> {
  if (existsSync(path) && statSync(path).isDirectory()) throw new Error(`${path} is a folder.`);
  const bytes = await readIfThere(path);
  if (!bytes) throw new Error(`There is no file named ${path}.`);
  const table = readTable(path, bytes, options.header);
  const columns = chooseColumns(table, options);
  const { problem, notes } = reviewColumns(table, columns);
  for (const note of [...table.notes, ...notes]) say(`${path}: ${note}`);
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

export async function startCompute({ backend }: Pick<ModelOptions, 'backend'>): Promise<void> {
  const info = await startBackend(nodeCompute, backend);
  say(`Running on ${info.backend}. ${info.reason}`);
}

export async function fetchBase(idOrFolder: string): Promise<Base> {
  return loadBase(await fetchModel(modelSource(idOrFolder), terminalJob()), embeddingFiles);
}

export async function openBase(options: Pick<ModelOptions, 'model' | 'backend'>): Promise<Base> {
  const base = await fetchBase(options.model);
  await startCompute(options);
  return base;
}
