import { plural } from '../data/table';

export interface Lengths {
  rows: number;
  /** How many of them pass the model's length. */
  tooLong: number;
  questions: boolean;
}

/** What becomes of the rows that pass a model's length, if any do. */
export function lengthText(
  { rows, tooLong, questions }: Lengths,
  { maxTokens, chunks }: { maxTokens: number; chunks: boolean },
): string | undefined {
  if (tooLong === 0) return undefined;
  const some = `${tooLong.toLocaleString('en')} of ${plural(rows, 'row')} ${tooLong === 1 ? 'is' : 'are'}`;
  if (questions)
    return `${some} too long for the model to read whole with each option, and may be cut.`;
  const fate = chunks ? 'read whole, in chunks' : 'cut there';
  return `${some} longer than the model's ${maxTokens.toLocaleString('en')} tokens, and ${fate}.`;
}
