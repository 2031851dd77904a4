import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../scripts/setup.js';

/**
 * Runs of words from the built site's sample, each with one of five labels.
 * @type {(count: number, length: number) => { id: string, text: string, label: string }[]}
 */
export function madeUpRows(count, length) {
  const words = readFileSync(join(ROOT, 'dist/site/samples/emails.csv'), 'utf8').split(/\s+/);
  return Array.from({ length: count }, (_, row) => {
    const start = (row * 7919) % (words.length - length);
    const text = `${row} ${words.slice(start, start + length).join(' ')}`;
    return { id: `0${row}`, text, label: `c${row % 5}` };
  });
}
