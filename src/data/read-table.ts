import { decodeText } from './decode';
import { readDelimited } from './delimited';
import { readJsonl } from './jsonl';
import type { Table } from './table';
import { withoutFormulaGuards } from './write-csv';

/** Text copied from a chat or a web page may still have Markdown's fence around it. */
function withoutFence(text: string): string {
  return /^\s*```\w*([\r\n][^]*)```\s*$/.exec(text)?.[1] ?? text;
}

/** Reads CSV, TSV or JSONL, told apart by content. Throws an error that names the file. */
export function readTable(name: string, bytes: Uint8Array, header?: boolean): Table {
  try {
    const { text: decoded, encoding } = decodeText(bytes);
    const text = withoutFence(decoded);
    if (/^\s*\[\s*\{/.test(text)) {
      throw new Error('This is one JSON list. Save it as JSONL, with one object on each line.');
    }
    const isJsonl = /^\s*\{\s*"/.test(text) || /\.(jsonl|ndjson)$/i.test(name);
    const table = isJsonl ? readJsonl(text) : withoutFormulaGuards(readDelimited(text, header));
    if (table.rows.length === 0 || table.columns.length === 0) throw new Error('It has no rows.');
    if (!encoding.startsWith('utf')) {
      table.notes.push(`Not all of it is UTF-8, so it was read as ${encoding}. Check its accents.`);
    }
    return table;
  } catch (error) {
    throw new Error(`Cannot read ${name}. ${(error as Error).message}`, { cause: error });
  }
}
