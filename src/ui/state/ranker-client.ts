import type { Remote } from 'comlink';
import type { Matrix } from '../../compute/arrays';
import type { Pick, Ranker, RankRequest } from '../../selection/ranker';
import { startRankerWorker } from './workers';

export class RankerClient {
  private readonly worker = startRankerWorker();
  private ranker: Promise<Remote<Ranker>> | undefined;

  constructor(private readonly poolSize: number) {}

  addEmbeddings(rows: number[], embeddings: Matrix): Promise<void> {
    return this.call((ranker) => ranker.addEmbeddings(rows, embeddings));
  }

  rank(request: RankRequest): Promise<Pick[]> {
    return this.call((ranker) => ranker.rank(request));
  }

  close(): void {
    this.worker.stop();
  }

  private call<T>(work: (ranker: Remote<Ranker>) => Promise<T>): Promise<T> {
    return this.worker.call(async (start) => work(await (this.ranker ??= start(this.poolSize))));
  }
}
