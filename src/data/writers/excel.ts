import writeXlsxFile, { type Cell } from 'write-excel-file/universal';
import { continuation, EMPTY_ROW_MARK, isBlank, isDouble, type Sheet } from './layout';

const MOST_ROWS = 2 ** 20 - 1;
const CELL_LENGTH = 32_767;
/** A character beyond the first plane counts as two, and is not cut in half. */
const PIECES = new RegExp(`[^]{1,${CELL_LENGTH}}(?<![\\ud800-\\udbff])|[^]`, 'g');
/** What XML cannot hold or would change, and what would be taken for Excel's way of spelling that. */
const UNSAFE = /(?![\t\n])[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}\ufffd]|_(?=x[\da-fA-F]{4})/gu;

const spelled = (character: string): string =>
  character
    .split('')
    .map((unit) => `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`)
    .join('');

/** A string is never a formula, and the format keeps it a string when it is edited. */
function textCell(text: string): Cell {
  // write-excel-file 4.1 looks its strings up in a plain object, which already has "constructor".
  const value = text.replace(text in Object.prototype ? /^./ : UNSAFE, spelled);
  return text === '' ? null : { type: String, format: '@', value };
}

/** Excel shows 15 digits, and 11 before it takes to exponents. */
const fitsNumber = (cell: string): boolean =>
  cell === '' || (isDouble(cell) && !/^-?\d{12}/.test(cell));

export async function writeExcel({ columns, rows, typed = [] }: Sheet): Promise<Uint8Array> {
  if (rows.length > MOST_ROWS)
    throw new Error(
      `An Excel sheet holds ${MOST_ROWS.toLocaleString('en')} rows. Choose CSV, JSONL or Parquet.`,
    );
  const piecesOf = (cell: string): string[] =>
    cell.length > CELL_LENGTH ? cell.match(PIECES)! : [cell];
  const shapes = columns.map((name, at) => ({
    numbers: typed.includes(name) && rows.every((row) => fitsNumber(row[at])),
    width: rows.reduce((most, row) => Math.max(most, piecesOf(row[at]).length), 1),
  }));
  const spread = (at: number, piece: (place: number) => string): Cell[] =>
    Array.from({ length: shapes[at].width }, (_, place) => textCell(piece(place)));
  const header = columns.flatMap((name, at) =>
    spread(at, (place) => (place === 0 ? name : continuation(name, place + 1))),
  );
  const body = rows.map((row) =>
    (isBlank(row) ? row.with(0, EMPTY_ROW_MARK + row[0]) : row).flatMap((cell, at) => {
      if (shapes[at].numbers && isDouble(cell)) return Number(cell);
      const pieces = piecesOf(cell);
      return spread(at, (place) => pieces[place] ?? '');
    }),
  );
  const blob = await writeXlsxFile([header, ...body], {
    sheet: 'Rows',
    stickyRowsCount: 1,
  }).toBlob();
  return new Uint8Array(await blob.arrayBuffer());
}
