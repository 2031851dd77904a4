import Papa from 'papaparse';
import { freeName, type Table, type TableStream } from './table';

/** A spreadsheet would run such a cell, so it gets a leading apostrophe. Plain numbers are safe. */
const FORMULA = /^(?![+-]?\d+([.,]\d+)?(e[+-]?\d+)?$)'*[=+\-@\t\r]/i;

/** Without it, Excel misreads UTF-8. */
export const BYTE_ORDER_MARK = '\ufeff';

/** Every file that Winnow writes has one of these columns. */
const OWN_COLUMNS = ['predicted_label', 'suggested_label', 'label_source'];

/** Takes the apostrophes off again, in files that Winnow wrote. */
export function withoutFormulaGuards(table: TableStream): TableStream {
  if (!table.columns.some((column) => OWN_COLUMNS.includes(column))) return table;
  const restore = (cell: string): string =>
    cell.startsWith("'") && FORMULA.test(cell.slice(1)) ? cell.slice(1) : cell;
  return {
    ...table,
    columns: table.columns.map(restore),
    *rows() {
      for (const row of table.rows()) yield row.map(restore);
    },
  };
}

/** The table with `added` columns after its own. One of its own in the way becomes `NAME_original`. */
export function writeCsv(
  { columns, rows }: Pick<Table, 'columns' | 'rows'>,
  added: Record<string, readonly string[]>,
  header = true,
): string {
  const names = Object.keys(added);
  const own = columns.map((name) =>
    names.includes(name.toLowerCase()) ? freeName(`${name}_original`, columns) : name,
  );
  const data = rows.map((row, at) => [...row, ...names.map((name) => added[name][at])]);
  return `${Papa.unparse(header ? [[...own, ...names], ...data] : data, { escapeFormulae: FORMULA })}\r\n`;
}
