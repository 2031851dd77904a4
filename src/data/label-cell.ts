/** A label as other tools write it: doccano's `["a"]`, pandas's `['a']`, Label Studio's `{"choices": ["a"]}`. */
import { parsed } from './questions';

/** A row takes one class, so several make one together. */
export const joinClasses = (names: readonly string[]): string =>
  [...new Set(names)].sort().join(' + ');

export function classesIn(cell: string): string[] {
  const value = /^\s*(\[|\{"choices")/.test(cell) ? parsed(cell) : undefined;
  const list = (value as { choices?: unknown } | undefined)?.choices ?? value;
  const isNames =
    Array.isArray(list) && list.every((name) => ['string', 'number'].includes(typeof name));
  // Noughts and ones mark the classes by their places, and name none.
  const isMarks = isNames && list.length > 1 && list.every((mark) => mark === 0 || mark === 1);
  return isNames && !isMarks ? list.map(String) : [cell];
}
