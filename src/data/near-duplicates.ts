/**
 * Texts that share nearly all their runs of three words (Broder 1997). The test is on wording and
 * not on embeddings, which put "I can pay" very close to "I cannot pay". In a short text, one
 * other word is too much of a change, so there only case and spacing may differ.
 */

const LEAST_OVERLAP = 0.85;
const CHARACTERS_READ = 20_000;
/** Texts are compared only if they share one of their few lowest hashes. */
const SKETCH = 3;
/** A hash that many texts share is boilerplate. The cap keeps the work linear. */
const MOST_PER_HASH = 20;
/** Scripts without spaces count each character as a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+|[^\s\p{L}\p{M}\p{N}]/gu;

/** FNV-1a, from `start`. */
function hash(word: string, start = 0x811c9dc5): number {
  let value = start;
  for (let at = 0; at < word.length; at++) value = Math.imul(value ^ word.charCodeAt(at), 16777619);
  return Math.imul(value ^ (value >>> 15), 0x85ebca6b);
}

/** Sorted, with no repeats. */
function shingles(text: string): Int32Array {
  const words = text.slice(0, CHARACTERS_READ).match(WORD) ?? [];
  const runs = words.slice(2).map((word, at) => hash(word, hash(words[at + 1], hash(words[at]))));
  return Int32Array.from(new Set(runs)).sort();
}

/** Jaccard's index of two sorted sets. */
function overlap(left: Int32Array, right: Int32Array): number {
  let shared = 0;
  for (let [i, j] = [0, 0]; i < left.length && j < right.length;) {
    if (left[i] === right[j]) shared++;
    if (left[i] <= right[j]) i++;
    else j++;
  }
  return shared / (left.length + right.length - shared);
}

/** Below this many runs, one word added at the end would pass for a copy. */
const FEWEST_SHINGLES = 30;

/** For each text that is a near-copy of an earlier one, that one's index. */
export function earlierCopies(texts: readonly string[]): Map<number, number> {
  const copies = new Map<number, number>();
  const exact = new Map<string, number>();
  const byHash = new Map<number, { index: number; runs: Int32Array }[]>();
  texts.forEach((written, index) => {
    const text = written.normalize('NFKC').toLowerCase().trim().replace(/\s+/g, ' ');
    let original = exact.get(text);
    const runs = original === undefined ? shingles(text) : new Int32Array();
    const sketch = runs.length < FEWEST_SHINGLES ? [] : [...runs.subarray(0, SKETCH)];
    original ??= sketch
      .flatMap((value) => byHash.get(value) ?? [])
      .find((other) => overlap(runs, other.runs) >= LEAST_OVERLAP)?.index;
    exact.set(text, original ?? index);
    if (original !== undefined) return void copies.set(index, original);
    for (const value of sketch) {
      byHash.set(value, [{ index, runs }, ...(byHash.get(value) ?? [])].slice(0, MOST_PER_HASH));
    }
  });
  return copies;
}
