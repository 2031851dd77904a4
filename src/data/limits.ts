/** The most that Winnow reads. docs/formats.md has the same figures, and what they cost. */
export const LIMITS = {
  /** Of a file, and of what a zip, gzip, Excel or Parquet file unpacks to. */
  bytes: 6e8,
  rows: 1_250_000,
  columns: 16_384,
  /** Rows times columns. */
  cells: 50_000_000,
  cellLength: 10_000_000,
  /** Of a row of a text file, as it is written. */
  rowLength: 40_000_000,
  nesting: 100,
};

const number = (count: number): string => count.toLocaleString('en');
const megabytes = (bytes: number): string => `${number(Math.ceil(bytes / 1e6))} MB`;

export function checkSize(bytes: number, verb: 'is' | 'unpacks to' | 'unpacks to at least'): void {
  if (bytes <= LIMITS.bytes) return;
  throw new Error(
    `It ${verb} ${megabytes(bytes)}, and the limit is ${megabytes(LIMITS.bytes)}. Split it, or take a sample.`,
  );
}

export function checkColumns(columns: number): void {
  if (columns > LIMITS.columns)
    throw new Error(`It has more than ${number(LIMITS.columns)} columns, which is the limit.`);
}

export function checkShape(rows: number, columns = 1): void {
  const passed =
    rows > LIMITS.rows
      ? `${number(LIMITS.rows)} rows`
      : rows * columns > LIMITS.cells && `${number(LIMITS.cells)} cells`;
  if (passed)
    throw new Error(`It has more than ${passed}, which is the limit. Split it, or take a sample.`);
}

/** `place` is such as "line 3". */
export function checkCells(cells: readonly string[], place: () => string): void {
  if (cells.some(({ length }) => length > LIMITS.cellLength))
    throw new Error(
      `A cell on ${place()} passes the limit of ${number(LIMITS.cellLength)} characters.`,
    );
}

export function checkRowLength(length: number, line: number): void {
  if (length > LIMITS.rowLength)
    throw new Error(
      `The row on line ${line} passes the limit of ${number(LIMITS.rowLength)} characters.`,
    );
}

export const tooDeep = (line: number): Error =>
  new Error(`The JSON on line ${line} is nested more than ${LIMITS.nesting} deep.`);
