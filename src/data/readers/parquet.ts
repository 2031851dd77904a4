/** Parquet, a row group at a time. */
import { parquetMetadataAsync, parquetRead, parquetSchema } from 'hyparquet';
import type { AsyncBuffer, FileMetaData, ParquetParsers, SchemaTree } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import * as v from 'valibot';
import { checkCells, checkColumns, checkShape, checkSize } from '../limits';
import { BATCH_ROWS, batchesOf, freeName, type OpenTable } from '../table';
import { cellText } from './objects';
import { checkPages } from './parquet-pages';
import { damaged, type FileBytes, type ReadOptions } from './source';

/** ISO 8601, with every digit that is stored. */
const timeIn =
  (perSecond: bigint) =>
  (ticks: bigint): string => {
    const rest = ((ticks % perSecond) + perSecond) % perSecond;
    const seconds = new Date(Number((ticks - rest) / perSecond) * 1000).toISOString().slice(0, -5);
    return `${seconds}.${String(perSecond + rest).slice(1)}`.replace(/\.?0*$/, '');
  };

const parsers: Partial<ParquetParsers> = {
  timestampFromMilliseconds: timeIn(1000n),
  timestampFromMicroseconds: timeIn(1_000_000n),
  timestampFromNanoseconds: timeIn(1_000_000_000n),
  dateFromDays: (days) => new Date(days * 86_400_000).toISOString().slice(0, 10),
};

/** pandas marks a missing number as NaN, which JSON lacks. */
const textOf = (value: unknown): string =>
  typeof value === 'number' && !Number.isFinite(value)
    ? String(value).replace('NaN', '')
    : cellText(value);

function isTyped({ element, children }: SchemaTree): boolean {
  const isTime = /DATE|TIMESTAMP/.test(`${element.converted_type} ${element.logical_type?.type}`);
  const isNumber = ['BOOLEAN', 'INT32', 'INT64', 'FLOAT', 'DOUBLE'].includes(element.type ?? '');
  return children.length > 0 || (isNumber && !isTime);
}

const HubMetadata = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ info: v.object({ features: v.record(v.string(), v.unknown()) }) }),
);
const ClassLabel = v.object({ names: v.array(v.string()) });

/** Hugging Face's `datasets` stores a class as a number, and its name in the file's metadata. */
function classNamesOf(metadata: FileMetaData, columns: string[]): [number, string[]][] {
  const stored = metadata.key_value_metadata?.find(({ key }) => key === 'huggingface')?.value;
  const found = v.safeParse(HubMetadata, stored);
  return columns.flatMap((name, at): [number, string[]][] => {
    const feature = found.success && found.output.info.features[name];
    return v.is(ClassLabel, feature) ? [[at, feature.names]] : [];
  });
}

const refuse = damaged('This Parquet file');

export async function readParquet(
  bytes: FileBytes,
  { streaming }: ReadOptions,
): Promise<OpenTable> {
  const { size, slice } = bytes;
  const file: AsyncBuffer = {
    byteLength: size,
    slice: (start, end = size) => new Uint8Array(slice(start, end)).buffer,
  };
  const { metadata, fields } = await parquetMetadataAsync(file)
    .then((found) => ({ metadata: found, fields: parquetSchema(found).children }))
    .catch(refuse);
  const [stored, count] = [fields.map(({ element }) => element.name), Number(metadata.num_rows)];
  checkColumns(stored.length);
  const groups = metadata.row_groups.map(({ num_rows: rows, columns: chunks }) => ({
    chunks,
    rows: Number(rows),
    unpacked: chunks.reduce((all, { meta_data: m }) => all + Number(m?.total_uncompressed_size), 0),
  }));
  if (groups.reduce((all, { rows }) => all + rows, 0) !== count)
    refuse(new Error('its counts of rows disagree'));
  if (!streaming) {
    checkShape(count, stored.length);
    checkSize(
      groups.reduce((all, { unpacked }) => all + unpacked, 0),
      'unpacks to',
    );
  }

  const classes = classNamesOf(metadata, stored);
  const named = classes.map(([at]) => freeName(`${stored[at]}_name`, stored));
  async function readGroup(
    rowStart: number,
    { rows, chunks }: (typeof groups)[0],
  ): Promise<string[][]> {
    for (const chunk of chunks) checkPages(bytes, chunk.meta_data);
    let values: unknown[][] = [];
    const onComplete = (found: unknown[][]): void => void (values = found);
    const range = { rowStart, rowEnd: rowStart + rows };
    await parquetRead({ file, metadata, compressors, parsers, onComplete, ...range });
    if (values.length !== rows) throw new Error('rows are missing');
    return values.map((row) => {
      const cells = stored.map((_, at) => textOf(row[at]));
      // The Hub hides a label as -1.
      const names = classes.map(([at, all]) => (cells[at] ? (all[Number(cells[at])] ?? '') : ''));
      return [...cells, ...names];
    });
  }
  return {
    ...{ columns: [...stored, ...named], count, header: true, labelsIn: named.at(0) },
    typed: fields.filter(isTyped).map(({ element }) => element.name),
    notes: named.map((name) => `The file's names for its classes were added as "${name}".`),
    async *batches() {
      let before = 0;
      for (const each of groups) {
        const group = await readGroup(before, each).catch(refuse);
        for (const cells of group) {
          before++;
          checkCells(cells, () => `row ${before}`);
        }
        yield* batchesOf(group, BATCH_ROWS);
      }
    },
  };
}
