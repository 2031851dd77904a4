/** hyparquet 1.35 never returns from a page whose header lacks a count. Delete this when it checks them. */
import type { ColumnMetaData } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import type { FileBytes } from './source';

export function checkPages({ slice }: FileBytes, chunk: ColumnMetaData | undefined): void {
  if (!chunk) throw new Error('a column has no description');
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  const { buffer, byteOffset, length } = slice(start, start + Number(chunk.total_compressed_size));
  const reader = { view: new DataView(buffer, byteOffset, length), offset: 0 };
  const within = (most: bigint | number, ...counts: (number | undefined)[]): boolean =>
    counts.every((count) => Number.isInteger(count) && count! >= 0 && count! <= most);
  while (reader.offset < length - 1) {
    const page = parquetHeader(reader);
    const { data_page_header: first, data_page_header_v2: second } = page;
    const size = page.uncompressed_page_size;
    const sound =
      within(length - reader.offset, page.compressed_page_size) &&
      within(chunk.total_uncompressed_size, size) &&
      (second
        ? within(chunk.num_values, second.num_values, second.num_nulls, second.num_rows) &&
          within(size, second.definition_levels_byte_length, second.repetition_levels_byte_length)
        : within(
            first ? chunk.num_values : 8 * size,
            (first ?? page.dictionary_page_header)?.num_values,
          ));
    if (!sound) throw new Error("a page's header makes no sense");
    reader.offset += page.compressed_page_size;
  }
}
