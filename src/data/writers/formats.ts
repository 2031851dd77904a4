/** The formats that rows are written in. It loads no writer, so the page can list them. */
export const FORMATS = { csv: 'CSV', xlsx: 'Excel', jsonl: 'JSONL', parquet: 'Parquet' } as const;
export type Format = keyof typeof FORMATS;

/** By the name's ending. Any other is CSV. */
export function formatOf(name: string): Format {
  const ending = /\.(\w+)$/.exec(name.toLowerCase())?.[1].replace('ndjson', 'jsonl') ?? '';
  return Object.hasOwn(FORMATS, ending) ? (ending as Format) : 'csv';
}
