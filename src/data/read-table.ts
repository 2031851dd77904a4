import { decoded, encodingOf } from './decode';
import { readDelimited } from './delimited';
import { readJsonl } from './jsonl';
import { firstOf, type Table, type TableStream } from './table';
import { headOf, type Text } from './text';
import { withoutFormulaGuards } from './write-csv';

export const BLOCK_BYTES = 2 ** 20;

/** Text copied from a chat or a web page may still have Markdown's fence around it. */
function withoutFence(text: Text): Text {
  if (!/^\s*```/.test(headOf(text))) return text;
  const inside = /^\s*```\w*([\r\n][^]*)```\s*$/.exec([...text()].join(''))?.[1];
  return inside === undefined ? text : () => [inside];
}

export interface FileBytes {
  blocks: () => Iterable<Uint8Array>;
  /** Enough of it to tell its encoding, from its start. */
  sample: Uint8Array;
}

/** Reads CSV, TSV or JSONL, told apart by content. Throws an error that names the file. */
export function streamTable(
  name: string,
  { blocks, sample }: FileBytes,
  header?: boolean,
): TableStream {
  try {
    const encoding = encodingOf(sample);
    const text = withoutFence(decoded(blocks, encoding));
    const head = headOf(text);
    if (/^\s*\[\s*\{/.test(head)) {
      throw new Error('This is one JSON list. Save it as JSONL, with one object on each line.');
    }
    const isJsonl = /^\s*\{\s*"/.test(head) || /\.(jsonl|ndjson)$/i.test(name);
    const table = isJsonl ? readJsonl(text) : withoutFormulaGuards(readDelimited(text, header));
    if (table.count === 0 || table.columns.length === 0) throw new Error('It has no rows.');
    if (!encoding.startsWith('utf')) {
      table.notes.push(`Not all of it is UTF-8, so it was read as ${encoding}. Check its accents.`);
    }
    return table;
  } catch (error) {
    throw new Error(`Cannot read ${name}. ${(error as Error).message}`, { cause: error });
  }
}

export function inMemory(bytes: Uint8Array): FileBytes {
  return {
    sample: bytes,
    *blocks() {
      for (let at = 0; at < bytes.length; at += BLOCK_BYTES)
        yield bytes.subarray(at, at + BLOCK_BYTES);
    },
  };
}

/** The table with only its first rows, or with all. */
export function heldTable({ columns, header, notes, rows }: TableStream, most = Infinity): Table {
  return { columns, rows: firstOf(rows(), most), header, notes };
}

export const readTable = (name: string, bytes: Uint8Array, header?: boolean): Table =>
  heldTable(streamTable(name, inMemory(bytes), header));
