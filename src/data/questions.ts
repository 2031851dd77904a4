/** Multiple-choice files: where a row's options are, and which of them its answer names. */
import { nameKey } from './column-names';
import type { Question } from './item';
import type { Table } from './table';

export const MOST_OPTIONS = 26;
const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
const LIST_NAMES = ['choices', 'options', 'endings', 'answers', 'question'];
const NUMBERED = /^(option|choice|answer|ending|op)?([a-z]|\d\d?)$/;
const PROMPT_NAMES = /(question|stem|prompt|ctx)$/;

interface Option {
  text: string;
  /** What the file calls it. */
  name?: string;
}

export const optionLetters = (count: number): string[] => LETTERS.slice(0, count);

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function parsed(cell: string): unknown {
  try {
    return JSON.parse(cell);
  } catch {
    return undefined;
  }
}

const option = (text: unknown, name?: unknown): Option => ({
  text: String(text ?? '').trim(),
  name: name === undefined ? undefined : String(name),
});

/** A list of texts or of `{label, text}`; the Hub's `{label: [], text: []}`; or `{A: text}`. */
function optionsIn(value: unknown): Option[] | undefined {
  if (Array.isArray(value)) {
    return value.map((each) => (isRecord(each) ? option(each.text, each.label) : option(each)));
  }
  if (!isRecord(value)) return undefined;
  if (value.choices) return optionsIn(value.choices);
  const { text, label } = value;
  if (Array.isArray(text)) {
    return text.map((each, at) => option(each, Array.isArray(label) ? label[at] : undefined));
  }
  const entries = Object.entries(value);
  const lettered = entries.every(([name]) => name.length === 1);
  return lettered ? entries.map(([name, each]) => option(each, name)) : undefined;
}

/** One column holds a list; several hold an option each. */
function optionsOf(row: readonly string[], columns: readonly number[]): Option[] {
  if (columns.length > 1) return columns.map((column) => option(row[column]));
  return optionsIn(parsed(row[columns[0]])) ?? [];
}

/** The columns of options, if the file has a question and what look like its options. */
export function guessOptions({ columns, rows }: Table): number[] | undefined {
  const keys = columns.map(nameKey);
  if (!keys.some((key) => PROMPT_NAMES.test(key))) return undefined;
  const list = keys.findIndex(
    (key, at) =>
      LIST_NAMES.includes(key) && rows.slice(0, 20).some((row) => optionsOf(row, [at]).length > 1),
  );
  if (list >= 0) return [list];
  const numbered = [...keys.keys()].filter((at) => NUMBERED.test(keys[at]));
  const marks = numbered.map((at) => NUMBERED.exec(keys[at])![2]).join('');
  return /^(ab|01|12)/.test(marks) ? numbered : undefined;
}

export function guessQuestion({ columns }: Table): number | undefined {
  const column = columns.findIndex((name) => PROMPT_NAMES.test(nameKey(name)));
  return column < 0 ? undefined : column;
}

/** CommonsenseQA and ARC nest the question's text, as `stem`, beside its options. */
export function questionText(cell: string): string {
  const value = cell.startsWith('{') ? parsed(cell) : undefined;
  return isRecord(value) && typeof value.stem === 'string' ? value.stem : cell;
}

const answerKey = (answer: string): string =>
  answer
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/^\(?(\w)[).]$/, '$1')
    .replace(/^(\d+)\.0+$/, '$1');

/** The ways in which a file may name the right option. One of them must fit every answer. */
const NAMINGS: Record<string, (option: Option, at: number) => string | undefined> = {
  "the options' own labels": ({ name }, at) => name ?? LETTERS[at],
  letters: (_, at) => LETTERS[at],
  "the options' texts": ({ text }) => text,
  'numbers from 0': (_, at) => String(at),
  'numbers from 1': (_, at) => String(at + 1),
};

function placeAnswers(options: Option[][], answers: readonly string[]): (number | null)[] {
  const keys = answers.map(answerKey);
  const readings = Object.entries(NAMINGS).map(([naming, nameOf]) => {
    const places = keys.map((key, row) => {
      const fits = (each: Option, at: number): boolean =>
        each.text !== '' && answerKey(nameOf(each, at) ?? '') === key;
      return key === '' ? null : options[row].findIndex(fits);
    });
    return { naming, places, misses: places.filter((place) => place === -1).length };
  });
  const [best, next] = readings.sort((a, b) => a.misses - b.misses);
  if (best.misses > 0) {
    const row = best.places.indexOf(-1);
    throw new Error(`The answer of row ${row + 1}, "${answers[row]}", is none of its options.`);
  }
  if (best.naming === 'numbers from 0' && next.misses === 0) {
    throw new Error('The answers could count from 0 or from 1. Write them as letters.');
  }
  return best.places;
}

/** Throws, with the row, where there are too few options or an answer is not among them. */
export function readQuestions(
  rows: readonly string[][],
  stems: readonly string[],
  columns: { options: readonly number[]; label: number | null },
): { texts: Question[]; labels: (number | null)[]; classes: string[] } {
  const options = rows.map((row) => optionsOf(row, columns.options));
  options.forEach((own, row) => {
    if (own.filter(({ text }) => text).length >= 2 && own.length <= MOST_OPTIONS) return;
    const found = own.filter(({ text }) => text).length;
    throw new Error(`A question needs 2 to ${MOST_OPTIONS} options; row ${row + 1} has ${found}.`);
  });
  const classes = optionLetters(options.reduce((most, own) => Math.max(most, own.length), 0));
  const { label } = columns;
  return {
    texts: options.map((own, row) => ({
      question: stems[row],
      options: classes.map((_, at) => own[at]?.text ?? ''),
    })),
    labels: placeAnswers(
      options,
      rows.map((row) => (label === null ? '' : row[label])),
    ),
    classes,
  };
}
