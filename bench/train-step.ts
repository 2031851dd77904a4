/** A MiniLM-L6 training step on 16 x 32 tokens, fused and in stock ops. Runs in a worker or in Node. */
import * as tf from '@tensorflow/tfjs';
import { activeGpu } from '../src/compute/active';
import { range } from '../src/compute/arrays';
import { startBackend, type ComputeHost } from '../src/compute/backend';
import { compute } from '../src/compute/memory';
import { pack } from '../src/compute/packing';
import { Random } from '../src/compute/random';
import { MINILM, randomWeights } from '../src/models/random-weights';
import { DEFAULT_RECIPE } from '../src/training/finetune';
import { Trainer, type Batch } from '../src/training/trainer';
import { StockTrainer } from './stock-trainer';

interface Timing {
  /** The median, from the call until the result has been read back. */
  stepMs: number;
  /** The part of that before the first wait: all of the recording and submitting. */
  javascriptMs: number;
  timedSteps: number;
}

interface GpuTiming extends Timing {
  dispatches: number;
  gpuBytes: number;
}

export interface BenchmarkResult {
  adapter: string;
  software: boolean;
  matmulFamily: string;
  trainStep: GpuTiming & { speedupOverStock: number; stock: GpuTiming };
  wasm: { stepInForwardPasses: number; stepMs: number; forwardMs: number };
}

const CLASSES = 4;
const SECONDS_FOR_EACH = 30;

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

/** After one warm-up call: up to twenty calls, while time allows. */
async function time(work: () => Promise<unknown>): Promise<Timing> {
  await work();
  const [totals, recordings]: number[][] = [[], []];
  const deadline = performance.now() + 1000 * SECONDS_FOR_EACH;
  while (totals.length < 20 && performance.now() < deadline) {
    const started = performance.now();
    const pending = work();
    recordings.push(performance.now() - started);
    await pending;
    totals.push(performance.now() - started);
  }
  return { stepMs: median(totals), javascriptMs: median(recordings), timedSteps: totals.length };
}

/** Dispatches are counted where they reach WebGPU, so both sides are counted alike. */
async function timeOnGpu(trainer: Trainer | StockTrainer, batch: Batch): Promise<GpuTiming> {
  const { prototype } = GPUComputePassEncoder;
  const dispatch = prototype.dispatchWorkgroups;
  let dispatches = 0;
  prototype.dispatchWorkgroups = function (...args): undefined {
    dispatches++;
    return dispatch.apply(this, args);
  };
  try {
    const timing = await time(async () => {
      dispatches = 0;
      const { loss } = await trainer.step(batch);
      await activeGpu()!.device.queue.onSubmittedWorkDone();
      // A lost device would return zeros, and very quickly.
      if (!(loss > 0)) throw new Error(`A step gave a loss of ${loss}.`);
    });
    const memory = tf.memory() as tf.MemoryInfo & { numBytesAllocatedInGPU: number };
    return { ...timing, dispatches, gpuBytes: memory.numBytesAllocatedInGPU };
  } finally {
    prototype.dispatchWorkgroups = dispatch;
    trainer.dispose();
  }
}

export async function benchmark(
  host: ComputeHost,
  say: (line: string) => void,
): Promise<BenchmarkResult> {
  const random = new Random(0);
  const weights = randomWeights(MINILM, random);
  const headWeight = random.normals(MINILM.hidden_size * CLASSES, 0.02);
  const start = {
    config: MINILM,
    weights,
    head: { headWeight, headBias: new Float32Array(CLASSES) },
  };
  const batch = {
    sequences: range(16).map(() => range(32).map(() => random.uint32() % MINILM.vocab_size)),
    labels: range(16).map((row) => row % CLASSES),
  };

  // Each side gets a new device on the same adapter, so that it has an empty pool.
  const { adapter, software } = await startBackend(host, 'webgpu');
  const { matmulFamily } = activeGpu()!;
  say(`Timing the fused kernels on ${adapter}...`);
  const fused = await timeOnGpu(new Trainer(start, DEFAULT_RECIPE, random), batch);
  await startBackend(host, 'webgpu');
  say('Timing stock tfjs ops...');
  const stock = await timeOnGpu(new StockTrainer(start, DEFAULT_RECIPE), batch);

  await startBackend(host, 'wasm');
  say('Timing wasm...');
  const trainer = new Trainer(start, DEFAULT_RECIPE, random);
  const forward = await time(() => compute(() => trainer.encoder.encode(pack(batch.sequences))));
  const { stepMs } = await time(() => trainer.step(batch));
  trainer.dispose();

  return {
    adapter: adapter!,
    software,
    matmulFamily,
    trainStep: { speedupOverStock: stock.stepMs / fused.stepMs, ...fused, stock },
    wasm: { stepInForwardPasses: stepMs / forward.stepMs, stepMs, forwardMs: forward.stepMs },
  };
}
