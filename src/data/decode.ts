import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { chardet } from 'jschardet';
import type { Text } from './text';

/** What spreadsheets and editors save: the detector's name for each, and the web's. */
const ENCODINGS: Record<string, string> = {
  ascii: 'utf-8',
  'utf-8': 'utf-8',
  'utf-8-sig': 'utf-8',
  'utf-16': 'utf-16le',
  cp1250: 'windows-1250',
  cp1251: 'windows-1251',
  cp1252: 'windows-1252',
  cp1253: 'windows-1253',
  cp1254: 'windows-1254',
  cp1255: 'windows-1255',
  cp1256: 'windows-1256',
  cp932: 'shift_jis',
  cp949: 'euc-kr',
  gb18030: 'gb18030',
  big5hkscs: 'big5',
};

export function encodingOf(bytes: Uint8Array): string {
  const { encoding } = chardet.detect(bytes, {
    includeEncodings: Object.keys(ENCODINGS),
    maxBytes: bytes.length + 1,
    compatNames: false,
  });
  if (!encoding) throw new Error('This is not a text file. Save it as CSV, TSV or JSONL.');
  return getBOMEncoding(bytes) ?? ENCODINGS[encoding];
}

export function decoded(blocks: () => Iterable<Uint8Array>, encoding: string): Text {
  return function* () {
    const decoder = new TextDecoder(encoding);
    for (const block of blocks()) yield decoder.decode(block, { stream: true });
    yield decoder.decode();
  };
}
