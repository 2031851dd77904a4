import readXlsxFile from 'read-excel-file/universal';
import { inBatches, type OpenTable, type TableStream } from '../table';
import { continuedColumn, EMPTY_ROW_MARK, isBlank } from '../writers/layout';
import { tableOfRecords } from './delimited';
import { isFilled, type TextRecord } from './records';
import { choosePart, damaged, type Entry, type ReadOptions } from './source';
import { workbookOf } from './workbook';

const NUMBER_OR_BOOLEAN = /^(-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?|true|false|)$/;

/** A whole number keeps its digits. Others lose the noise of their 17th. */
const parseNumber = (written: string): { digits: string } => ({
  digits: /^-?\d+$/.test(written) ? written : String(Number(written)),
});

function textOf(value: unknown): string {
  if (value instanceof Date) {
    const rounded = new Date(Math.round(value.getTime() / 1000) * 1000);
    // A time with no date lies on Excel's day zero.
    return rounded.toISOString().replace(/^1899-12-3\dT|(T00:00:00)?\.000Z$/g, '');
  }
  return String((value as { digits?: string } | null)?.digits ?? value ?? '');
}

function withoutMark(record: TextRecord): TextRecord {
  if (!record.cells[0].startsWith(EMPTY_ROW_MARK)) return record;
  const cells = record.cells.with(0, record.cells[0].slice(1));
  return isBlank(cells) ? { ...record, cells } : record;
}

/** Winnow spreads a text that is too long for one cell over further columns. */
function rejoined(table: TableStream): TableStream {
  const places = table.columns.map((name) => table.columns.indexOf(continuedColumn(name) ?? ''));
  if (places.every((place) => place < 0)) return table;
  const kept = <T>(row: T[]): T[] => row.filter((_, at) => places[at] < 0);
  return {
    ...table,
    columns: kept(table.columns),
    *rows() {
      for (const row of table.rows()) {
        places.forEach((place, at) => place >= 0 && (row[place] += row[at]));
        yield kept(row);
      }
    },
  };
}

export async function readExcel(entries: Entry[], options: ReadOptions): Promise<OpenTable> {
  const { file, hidden } = await workbookOf(entries);
  const all = await readXlsxFile(file, { trim: false, parseNumber }).catch(
    damaged('This Excel file'),
  );
  const shownFirst = [
    ...all.filter((_, at) => !hidden.includes(at)),
    ...hidden.flatMap((at) => all[at] ?? []),
  ];
  const sheets = shownFirst.filter(({ data }) => data.length > 0);
  if (sheets.length === 0) throw new Error('It has no rows.');
  const names = sheets.map(({ sheet }) => sheet);
  const { chosen, parts, notes } = choosePart(names, options.part);
  const { data } = sheets[names.indexOf(chosen)];
  const records = data
    .map((row, at): TextRecord => ({ cells: row.map(textOf), line: at + 1 }))
    .filter(isFilled)
    .map(withoutMark);
  const table = tableOfRecords(() => records, options, 'row');

  const typed = new Set(
    table.columns.filter((_, at) => data.some((row) => typeof (row[at] ?? '') !== 'string')),
  );
  for (const row of table.rows())
    row.forEach((cell, at) => NUMBER_OR_BOOLEAN.test(cell) || typed.delete(table.columns[at]));
  const head = { parts, typed: [...typed], notes: [...notes, ...table.notes] };
  return inBatches(rejoined({ ...table, ...head }));
}
