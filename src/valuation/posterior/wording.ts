/**
 * How alike two texts are in their very words: the cosine of TF-IDF vectors over words and pairs
 * of words. Embeddings blur names, jargon and the form of a question, and this keeps them.
 */
import { dot, rowOf, type Matrix } from '../../compute/arrays';
import { wordsOf } from '../../data/near-duplicates';

/** About as much as the default encoder reads. */
const CHARACTERS_READ = 2000;

/** A unit vector, with few of its entries above zero. */
export interface Wording {
  terms: Int32Array;
  weights: Float32Array;
}

export function wordings(texts: readonly string[]): Wording[] {
  const ids = new Map<string, number>();
  const textsWith: number[] = [];
  const counted = texts.map((text) => {
    const words = wordsOf(text.slice(0, CHARACTERS_READ).normalize('NFKC').toLowerCase());
    const pairs = words.slice(1).map((word, at) => `${words[at]} ${word}`);
    const counts = new Map<number, number>();
    for (const term of [...words, ...pairs]) {
      if (!ids.has(term)) ids.set(term, textsWith.push(0) - 1);
      const id = ids.get(term)!;
      if (!counts.has(id)) textsWith[id]++;
      counts.set(id, (counts.get(id) ?? 0) + 1);
    }
    return { terms: Int32Array.from(counts.keys()), counts: Float32Array.from(counts.values()) };
  });
  return counted.map(({ terms, counts }) => {
    const rarity = (at: number): number =>
      Math.log((1 + texts.length) / (1 + textsWith[terms[at]]));
    const weights = counts.map((count, at) => (1 + Math.log(count)) * (1 + rarity(at)));
    const length = Math.sqrt(dot(weights, weights));
    return { terms, weights: weights.map((weight) => weight / length) };
  });
}

/** Adds `factor` times each cosine to `target`, which is [left, right]. */
export function addCosines(
  target: Matrix,
  factor: number,
  left: readonly Wording[],
  right: readonly Wording[],
): void {
  const holders = new Map<number, { columns: number[]; weights: number[] }>();
  right.forEach(({ terms, weights }, column) =>
    terms.forEach((term, at) => {
      if (!holders.has(term)) holders.set(term, { columns: [], weights: [] });
      holders.get(term)!.columns.push(column);
      holders.get(term)!.weights.push(factor * weights[at]);
    }),
  );
  left.forEach((own, row) => {
    const cosines = rowOf(target, row);
    own.terms.forEach((term, place) => {
      const { columns = [], weights = [] } = holders.get(term) ?? {};
      const weight = own.weights[place];
      for (let at = 0; at < columns.length; at++) cosines[columns[at]] += weight * weights[at];
    });
  });
}
