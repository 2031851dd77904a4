import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { chardet } from 'jschardet';
import { BLOCK_BYTES, blocksOf, joinBytes, type FileBytes } from './source';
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

const UTF8 = new TextDecoder('utf-8', { fatal: true });

/** The detector is slow, so of a large file it sees the first lines, and the first that are not UTF-8. */
function sampleOf(file: FileBytes): Uint8Array {
  if (file.size <= 4 * BLOCK_BYTES) return file.slice(0, file.size);
  const first = file.slice(0, BLOCK_BYTES);
  const head = first.subarray(0, first.lastIndexOf(10) + 1 || undefined);
  for (const block of blocksOf(file)) {
    const lines = block.subarray(block.indexOf(10) + 1, block.lastIndexOf(10) + 1);
    try {
      UTF8.decode(lines);
    } catch {
      return joinBytes([head, lines]);
    }
  }
  return head;
}

/** Undefined if it is not text. */
export function encodingOf(file: FileBytes): string | undefined {
  const bytes = sampleOf(file);
  const { encoding } = chardet.detect(bytes, {
    includeEncodings: Object.keys(ENCODINGS),
    maxBytes: bytes.length + 1,
    compatNames: false,
  });
  return encoding ? (getBOMEncoding(bytes) ?? ENCODINGS[encoding]) : undefined;
}

export function decoded(file: FileBytes, encoding: string, blockBytes?: number): Text {
  return function* () {
    const decoder = new TextDecoder(encoding);
    for (const block of blocksOf(file, blockBytes)) yield decoder.decode(block, { stream: true });
    yield decoder.decode();
  };
}
