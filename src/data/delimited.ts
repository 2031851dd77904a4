/** From CSV and TSV records to a table: finds the header, if there is one, below any title. */
import { isKnownName, nameKey } from './column-names';
import { readRecords, TITLE_LINES, type TextRecord } from './records';
import { freeName, plural, type Table } from './table';

const filled = ({ cells }: TextRecord): number => cells.filter((cell) => cell.trim()).length;

/** Whether a cell comes again further down its column, as a label does and a column's name does not. */
function recurs(records: readonly TextRecord[], at: number, column: number): boolean {
  const { cells } = records[at];
  const key = nameKey(cells[column]);
  const below = records
    .slice(at + 1, at + 2000)
    .filter((other) => other.cells.join() !== cells.join());
  return key !== '' && below.some((other) => nameKey(other.cells[column] ?? '') === key);
}

function looksLikeNames(records: readonly TextRecord[], at: number): boolean {
  return records[at].cells.every((cell, column) => {
    const sentence = cell.trim().split(/\s+/).length > 4 || cell.length > 60;
    return !sentence && !/^[\d.,]+$/.test(cell.trim()) && !recurs(records, at, column);
  });
}

/** Where the table starts, and whether its first record holds names. */
function findStart(records: readonly TextRecord[]): { start: number; header: boolean } {
  const top = records.slice(0, TITLE_LINES);
  const known = ({ cells }: TextRecord): number => cells.filter(isKnownName).length;
  const named = top.findIndex((record) => known(record) > 1);
  const firstWide = top.findIndex((record) => filled(record) > 1);
  // Rows of data above would make it a data row, or the header of a second file pasted below.
  if (named >= 0 && top.slice(0, named).filter((record) => filled(record) > 1).length < 4) {
    return { start: named, header: true };
  }
  if (firstWide < 0) {
    const start = top.slice(0, 4).findIndex((record) => known(record) > 0);
    const oneWord = /^[\w-]+$/.test(top[0].cells[0].trim()) && looksLikeNames(records, 0);
    return { start: Math.max(start, 0), header: start >= 0 || oneWord };
  }
  const header =
    looksLikeNames(records, firstWide) ||
    top[firstWide].cells.some((cell, at) => isKnownName(cell) && !recurs(records, firstWide, at));
  return { start: header ? firstWide : 0, header };
}

/** `headerChoice` overrules the guess about whether the first row holds column names. */
export function readDelimited(text: string, headerChoice?: boolean): Table {
  const { records, notes } = readRecords(text);
  if (records.length === 0) return { columns: [], rows: [], header: false, notes };
  const guess = findStart(records);
  const header = headerChoice ?? guess.header;
  const start = header ? guess.start : 0;
  if (start > 0) notes.push(`Left out ${plural(start, 'title line')} above the header.`);

  const names = header ? records[start].cells.map((cell) => cell.trim()) : [];
  const all = records.slice(header ? start + 1 : 0);
  const body = all.filter(
    ({ cells }) => names.length < 2 || cells.some((cell, at) => cell.trim() !== names[at]),
  );
  if (body.length < all.length) {
    notes.push(`Left out ${plural(all.length - body.length, 'repeat')} of the header.`);
  }

  const width = header
    ? names.length
    : body.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const rows = body.map(({ cells, line }) => {
    if (cells.slice(width).some((cell) => cell.trim())) {
      throw new Error(
        `There are ${cells.length} cells on line ${line}, but the header names ${width}. ` +
          'Put quotes around a text that contains the separator.',
      );
    }
    return Array.from({ length: width }, (_, at) => cells[at] ?? '');
  });

  const columns: string[] = [];
  for (let at = 0; at < width; at++)
    columns.push(freeName(names[at] || `column ${at + 1}`, columns));
  const spilling = rows.filter((row) => row.some((cell, at) => at > 0 && names[at] === '' && cell));
  if (spilling.length > 0) {
    notes.push(`${plural(spilling.length, 'row')} spill into unnamed columns, which are kept.`);
  }
  if (!header || !names.some(isKnownName) || !looksLikeNames(records, start)) {
    notes.push(`The first row was read as ${header ? '' : 'data, not as '}column names.`);
  }
  return { columns, rows, header, notes };
}
