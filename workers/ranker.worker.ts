// Apart from the engine, so that a refit never waits for a training step.
import { expose, proxy, type ProxyMarked } from 'comlink';
import { startBackend } from '../src/compute/backend';
import { Ranker } from '../src/selection/ranker';
import { workerCompute } from './compute-host';

export type StartRanker = typeof startRanker;

async function startRanker(poolSize: number): Promise<Ranker & ProxyMarked> {
  await startBackend(workerCompute, 'wasm');
  return proxy(new Ranker(poolSize));
}

expose(startRanker);
