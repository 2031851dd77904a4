import { wrap, type Remote } from 'comlink';
import type { StartRanker } from '../../../workers/ranker.worker';
import type { Engine } from '../../project/engine';
import type { fileWork } from '../../project/files';

/** A worker whose calls fail when it does. Comlink alone would leave them waiting for ever. */
export class Supervised<Api> {
  private readonly api: Remote<Api>;
  private readonly pending = new Set<(reason: Error) => void>();
  private failure: Error | null = null;

  constructor(private readonly worker: Worker) {
    this.api = wrap<Api>(worker);
    worker.addEventListener('error', ({ message }) =>
      this.stop(new Error(`A background worker stopped (${message || 'it could not be loaded'}).`)),
    );
  }

  get stopped(): boolean {
    return this.failure !== null;
  }

  call<T>(work: (api: Remote<Api>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.pending.add(reject);
      work(this.api)
        .then(resolve, reject)
        .finally(() => this.pending.delete(reject));
    });
  }

  stop(reason: Error = new DOMException('Stopped.', 'AbortError')): void {
    this.failure ??= reason;
    this.worker.terminate();
    for (const reject of this.pending) reject(this.failure);
  }
}

export function startEngineWorker(): Supervised<Engine> {
  return new Supervised(
    new Worker(new URL('../../../workers/engine.worker.ts', import.meta.url), { type: 'module' }),
  );
}

export function startRankerWorker(): Supervised<StartRanker> {
  return new Supervised(
    new Worker(new URL('../../../workers/ranker.worker.ts', import.meta.url), { type: 'module' }),
  );
}

/** Each use gets a worker of its own, which takes the file's memory with it when it ends. */
export async function withFiles<T>(
  work: (files: Remote<typeof fileWork>) => Promise<T>,
): Promise<T> {
  const worker = new Supervised<typeof fileWork>(
    new Worker(new URL('../../../workers/data.worker.ts', import.meta.url), { type: 'module' }),
  );
  try {
    return await worker.call(work);
  } finally {
    worker.stop();
  }
}
