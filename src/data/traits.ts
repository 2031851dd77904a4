/** What a file's texts are like, as far as that decides which encoder suits them. */
import { franc } from 'franc-min';

export interface Traits {
  /** Of the sample's passages, those that are not in English. */
  foreignShare: number;
  /** A guess for each text of the sample, before any tokenizer is at hand. */
  tokens: number[];
}

/** Shorter texts are joined up to this many characters, since a language shows only over several words. */
const PASSAGE = 150;

function tokensIn(text: string): number {
  const ascii = text.replace(/\P{ASCII}/gu, '').length;
  return Math.ceil(2 + ascii / 4.2 + (text.length - ascii) / 2);
}

export function traitsOf(sample: readonly string[]): Traits {
  const passages = [''];
  for (const text of sample) {
    if (passages[passages.length - 1].length >= PASSAGE) passages.push('');
    passages[passages.length - 1] += ` ${text}`;
  }
  // It names no language for a script that it does not know, and none for too few letters.
  const isForeign = (passage: string): boolean =>
    /[^\P{L}\p{Script=Latin}]{3}/u.test(passage)
      ? franc(passage) !== 'eng'
      : !['eng', 'und'].includes(franc(passage));
  return {
    foreignShare: passages.filter(isForeign).length / passages.length,
    tokens: sample.map(tokensIn),
  };
}
