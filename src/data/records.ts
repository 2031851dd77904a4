/** Splits delimited text into records: works out the separator, and what its quotes mean. */
import Papa from 'papaparse';
import { isKnownName } from './column-names';

export interface TextRecord {
  cells: string[];
  /** Where it starts, from 1. */
  line: number;
}

interface Split {
  records: TextRecord[];
  /** The line of the first quote that does not close properly. */
  badQuote?: number;
}

/** In order of preference: the earlier ones are rarer inside texts. */
const SEPARATORS = ['\t', ';', '|', ','];
/** No text has this control character, so it leaves each line whole. */
const NO_SEPARATOR = '\x1d';
const SAMPLE_RECORDS = 200;
export const TITLE_LINES = 20;

function split(text: string, delimiter: string, quotes: boolean, limit = Infinity): Split {
  // Splitting at \n and trimming \r also copes with files that mix their line endings.
  const newline = /^[^\r\n]*\r+(?![\r\n])/.test(text) ? '\r' : '\n';
  const result: Split = { records: [] };
  let [line, cursor] = [1, 0];
  Papa.parse<string[]>(text, {
    delimiter,
    newline,
    fastMode: !quotes,
    step({ data, errors, meta }, parser) {
      if (errors.length > 0) result.badQuote ??= line;
      const cells = data.with(-1, data[data.length - 1].replace(/\r+$/, ''));
      if (cells.some((cell) => cell.trim() !== '')) result.records.push({ cells, line });
      for (; cursor < meta.cursor; cursor++) if (text[cursor] === newline) line++;
      if (result.records.length >= limit) parser.abort();
    },
  });
  return result;
}

/** The share of records that have the commonest number of cells, or 0 if that number is one. */
function regularity(records: readonly TextRecord[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of records) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  const [width, count] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0]).at(0) ?? [1, 0];
  return width > 1 ? count / records.length : 0;
}

function guessSeparator(text: string): string {
  const trials = SEPARATORS.map((separator) => {
    const { records } = split(text, separator, true, SAMPLE_RECORDS);
    const literal = separator === '\t' ? split(text, separator, false, SAMPLE_RECORDS).records : [];
    const named = records
      .slice(0, TITLE_LINES)
      .some(
        ({ cells }, at) => cells.length > 1 && cells.filter(isKnownName).length > Math.min(at, 1),
      );
    const score = Math.max(regularity(records), regularity(literal));
    const later = records.flatMap(({ cells }) => cells.slice(1));
    const prose = score < 1 && later.filter((cell) => cell[0] === ' ').length > 0.9 * later.length;
    return { separator, named, score: prose ? 0 : score };
  });
  const [best] = trials.sort((a, b) => Number(b.named) - Number(a.named) || b.score - a.score);
  if (best.named) return best.separator;
  const first = split(text, NO_SEPARATOR, true, 1).records.at(0)?.cells[0] ?? '';
  return best.score < 0.55 || isKnownName(first) ? NO_SEPARATOR : best.separator;
}

/** People who type a file often put a space after each separator, which would hide their quotes. */
function splitQuoted(text: string, separator: string): Split {
  const [first] = split(text, separator, true, 1).records;
  if (first && first.cells.length > 1 && first.cells.slice(1).every((cell) => cell[0] === ' ')) {
    const spaced = split(text, `${separator} `, true);
    if (regularity(spaced.records) === 1) return spaced;
  }
  return split(text, separator, true);
}

/** The records that are not blank. */
export function readRecords(file: string): { records: TextRecord[]; notes: string[] } {
  // Excel's hint is blanked rather than removed, which keeps the line numbers.
  const hint = /^"?sep=(.)"?(?=[\r\n])/i.exec(file);
  const text = file.slice(hint?.[0].length);
  const separator = hint?.[1] ?? guessSeparator(text);
  const { records, badQuote } = splitQuoted(text, separator);

  // Tab-separated files and plain lines are often written with no quoting, and their quotes are text.
  if (separator === NO_SEPARATOR && badQuote) {
    const note = `The quote on line ${badQuote} does not close, so each line is a row, quotes and all.`;
    return { records: split(text, separator, false).records, notes: [note] };
  }
  if (separator === '\t') {
    const literal = split(text, separator, false).records;
    const differs = badQuote !== undefined || literal.length !== records.length;
    const body = literal.slice(literal.findIndex(({ cells }) => cells.length > 1));
    if (differs && regularity(body) === 1) return { records: literal, notes: [] };
  }
  if (badQuote) {
    throw new Error(
      `A quoted cell that starts on line ${badQuote} does not close properly. ` +
        'End it with a quote, and double any quote inside it.',
    );
  }
  const holdsRows = (cell: string): boolean => cell.includes('\n') && cell.includes('\t');
  const merged = separator === '\t' && records.find(({ cells }) => cells.some(holdsRows));
  const notes = merged ? [`A quote on line ${merged.line} joins several lines into one row.`] : [];
  return { records, notes };
}
