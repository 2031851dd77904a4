/** The flags that several commands share, and what they open. */
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { BACKEND_CHOICES, startBackend, type BackendChoice } from '../compute/backend';
import { chooseColumns, reviewColumns, type ColumnChoice } from '../data/columns';
import { toDataset, type Dataset } from '../data/dataset';
import { readTable } from '../data/read-table';
import type { Table } from '../data/table';
import { DEFAULT_MODEL, fetchModel } from '../models/source';
import { loadBase, type Base } from '../training/learners';
import { embeddingFiles, modelSource } from './host/cache';
import { nodeCompute } from './host/compute';
import { readIfThere } from './host/files';
import { say, terminalJob } from './host/terminal';

export interface FileOptions {
  text?: string;
  label?: string;
  header?: boolean;
}

export interface ModelOptions extends FileOptions {
  model: string;
  backend: BackendChoice;
  seed: number;
  out: string;
}

export interface Input extends Dataset {
  table: Table;
  columns: ColumnChoice;
}

export function wholeNumber(least: number, most = 2 ** 31 - 1): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

/** Checked before the work starts, so that an hour's training is not lost to a mistyped path. */
function writable(kind: 'file' | 'folder'): (path: string) => string {
  return (path) => {
    let existing = resolve(path);
    while (!existsSync(existing)) existing = dirname(existing);
    const wantsFolder = kind === 'folder' || existing !== resolve(path);
    if (statSync(existing).isDirectory() !== wantsFolder) {
      throw new InvalidArgumentError(`${existing} is ${wantsFolder ? 'not ' : ''}a folder.`);
    }
    accessSync(existing, constants.W_OK);
    return path;
  };
}

export function fileCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .argument('<file>', 'a CSV, TSV or JSONL file')
    .option('--text <column>', 'the column of texts (default: guessed)')
    .option('--label <column>', 'the column of labels (default: guessed)')
    .option('--header', 'the first row holds column names (default: guessed)')
    .option('--no-header', 'the first row is data');
}

export function modelCommand(
  name: string,
  description: string,
  out: { kind: 'file' | 'folder'; description: string },
  model = new Option('--model <id|dir>', 'a BERT on the Hub or in a folder').default(DEFAULT_MODEL),
): Command {
  return fileCommand(name, description)
    .requiredOption(`--out <${out.kind}>`, out.description, writable(out.kind))
    .addOption(model)
    .addOption(
      new Option('--backend <name>', 'where to compute').choices(BACKEND_CHOICES).default('auto'),
    )
    .option('--seed <n>', 'seeds all randomness', wholeNumber(0), 0);
}

export async function readInput(
  path: string,
  options: FileOptions,
  knownClasses: readonly string[] = [],
): Promise<Input> {
  if (existsSync(path) && statSync(path).isDirectory()) throw new Error(`${path} is a folder.`);
  const bytes = await readIfThere(path);
  if (!bytes) throw new Error(`There is no file named ${path}.`);
  const table = readTable(path, bytes, options.header);
  const columns = chooseColumns(table, options);
  const { problem, note } = reviewColumns(table, columns);
  for (const line of [...table.notes, note]) if (line) say(`${path}: ${line}`);
  if (problem) throw new Error(`${path}: ${problem} Name the column of texts with --text.`);
  return { table, columns, ...toDataset(table, columns, knownClasses) };
}

export async function readLabelledInput(...args: Parameters<typeof readInput>): Promise<Input> {
  const input = await readInput(...args);
  const { table, columns, labels } = input;
  if (columns.label === null || labels.every((label) => label === null)) {
    const names = table.columns.join(', ');
    throw new Error(`Found no labels in ${args[0]}. Name their column with --label (${names}).`);
  }
  say(
    `${args[0]}: texts in "${table.columns[columns.text]}", labels in "${table.columns[columns.label]}".`,
  );
  return input;
}

export async function startCompute({ backend }: Pick<ModelOptions, 'backend'>): Promise<void> {
  const info = await startBackend(nodeCompute, backend);
  say(`Running on ${info.backend}. ${info.reason}`);
}

export async function openBase(options: Pick<ModelOptions, 'model' | 'backend'>): Promise<Base> {
  const files = await fetchModel(modelSource(options.model), terminalJob());
  const base = await loadBase(files, embeddingFiles);
  await startCompute(options);
  return base;
}
