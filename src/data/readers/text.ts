/** A file's text, a block at a time. Readers go through it more than once, and never hold it whole. */
export type Text = () => Iterable<string>;

/** Guesses about a file rest on this many of its first characters. */
const HEAD_LENGTH = 2 ** 22;

export function headOf(text: Text): string {
  let head = '';
  for (const block of text()) if ((head += block).length >= HEAD_LENGTH) break;
  return head.slice(0, HEAD_LENGTH);
}
