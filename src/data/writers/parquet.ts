import { parquetWriteBuffer, type ColumnSource } from 'hyparquet-writer';
import { isDouble, type Sheet } from './layout';

const isInt64 = (cell: string): boolean =>
  /^(0|-?[1-9]\d*)$/.test(cell) && BigInt.asIntN(64, BigInt(cell)) === BigInt(cell);

const TYPES: [ColumnSource['type'], (cell: string) => boolean, (cell: string) => unknown][] = [
  ['INT64', isInt64, BigInt],
  ['DOUBLE', isDouble, Number],
  ['BOOLEAN', (cell) => cell === 'true' || cell === 'false', (cell) => cell === 'true'],
];

/** A column keeps its type where every cell fits one. Lists and objects are written as their JSON. */
export function writeParquet({ columns, rows, typed = [] }: Sheet): Uint8Array {
  const columnData = columns.map((name, at): ColumnSource => {
    const cells = rows.map((row) => row[at]);
    if (!typed.includes(name)) return { name, type: 'STRING', data: cells };
    const fitting = TYPES.find(([, fits]) => cells.every((cell) => cell === '' || fits(cell)));
    const [type, , convert] = fitting ?? ['STRING', undefined, String];
    return { name, type, data: cells.map((cell) => (cell === '' ? null : convert(cell))) };
  });
  return new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize: 20_000 }));
}
