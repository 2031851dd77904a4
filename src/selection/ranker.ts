/** Keeps a pool's embeddings as they arrive, and after each label says which rows to ask about. */
import { pickRows, placeRows, range, zeroMatrix, type Matrix } from '../compute/arrays';
import { likeliest, type Prediction } from '../evaluation/metrics';
import { classProbabilities, type Head } from '../models/head';
import { balancedWeights, DEFAULT_PENALTY, fitHead } from '../training/fit-head';
import { leastCertainty } from './least-certainty';

export interface RankRequest {
  /** For each row of the pool, its class or null. */
  labels: readonly (number | null)[];
  classes: number;
  /** The rows that may be picked. */
  open: readonly number[];
  count: number;
}

export interface Pick extends Prediction {
  row: number;
}

export class Ranker {
  private embeddings: Matrix | undefined;
  private readonly embedded = new Set<number>();
  private head: Head | undefined;

  constructor(private readonly poolSize: number) {}

  addEmbeddings(rows: readonly number[], embeddings: Matrix): void {
    if (this.embeddings?.columns !== embeddings.columns) {
      this.embeddings = zeroMatrix(this.poolSize, embeddings.columns);
      this.embedded.clear();
      this.head = undefined;
    }
    placeRows(this.embeddings, rows, embeddings);
    for (const row of rows) this.embedded.add(row);
  }

  /** Refits the head, and picks among the embedded rows. Empty until two classes have labels. */
  async rank({ labels, classes, open, count }: RankRequest): Promise<Pick[]> {
    const labelled = [...this.embedded].filter((row) => labels[row] !== null);
    const given = labelled.map((row) => labels[row]!);
    const candidates = open.filter((row) => this.embedded.has(row));
    if (!this.embeddings || new Set(given).size < 2 || candidates.length === 0) return [];

    this.head = await fitHead(
      { embeddings: pickRows(this.embeddings, labelled), labels: given },
      {
        classes,
        penalty: DEFAULT_PENALTY,
        rowWeights: balancedWeights(given, classes),
        start: this.head?.headBias.length === classes ? this.head : undefined,
      },
    );
    const probabilities = await classProbabilities(
      this.head,
      pickRows(this.embeddings, candidates),
    );
    const [scores, guesses] = [leastCertainty(probabilities), likeliest(probabilities)];
    return range(candidates.length)
      .sort((a, b) => scores[b] - scores[a])
      .slice(0, count)
      .map((at) => ({ row: candidates[at], ...guesses[at] }));
  }
}
