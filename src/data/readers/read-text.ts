/** CSV, TSV, plain lines, JSON and JSONL, told apart by content. */
import type { TableStream } from '../table';
import { withoutFormulaGuards } from '../writers/csv';
import { decoded, encodingOf } from './decode';
import { readDelimited } from './delimited';
import { readJson } from './json';
import { readJsonl } from './jsonl';
import type { FileBytes, ReadOptions } from './source';
import { headOf, type Text } from './text';

/** Text copied from a chat or a web page may still have Markdown's fence around it. */
function withoutFence(text: Text): Text {
  if (!/^\s*```/.test(headOf(text))) return text;
  const inside = /^\s*```\w*([\r\n][^]*)```\s*$/.exec([...text()].join(''))?.[1];
  return inside === undefined ? text : () => [inside];
}

function kindOf(name: string, head: string): 'json' | 'jsonl' | 'delimited' {
  const namedJsonl = /\.(jsonl|ndjson)$/i.test(name);
  if (/^\s*\[\s*(\{\s*["}]|\[\s*")/.test(head)) return 'json';
  if (/^\s*\{\s*"/.test(head)) {
    const severalLines = /^\s*\{[^\r\n]*[\r\n]\s*\{/.test(head);
    return namedJsonl || severalLines ? 'jsonl' : 'json';
  }
  if (namedJsonl) return 'jsonl';
  const namedJson = /\.json$/i.test(name) && /^\s*[[{/]/.test(head);
  return namedJson || /^\s*\[\s*"[^]*"\s*\]\s*$/.test(head) ? 'json' : 'delimited';
}

export function parseText(name: string, whole: Text, options: ReadOptions): TableStream {
  const text = withoutFence(whole);
  const kind = options.separator === undefined ? kindOf(name, headOf(text)) : 'delimited';
  if (kind === 'delimited') return withoutFormulaGuards(readDelimited(text, options));
  return (kind === 'json' ? readJson : readJsonl)(text, options);
}

export function readText(name: string, file: FileBytes, options: ReadOptions): TableStream {
  const encoding = encodingOf(file);
  if (!encoding)
    throw new Error('This is not a text file. Save it as CSV, JSON, Excel or Parquet.');
  const table = parseText(name, decoded(file, encoding), options);
  if (!encoding.startsWith('utf'))
    table.notes.push(`Not all of it is UTF-8, so it was read as ${encoding}. Check its accents.`);
  return table;
}
