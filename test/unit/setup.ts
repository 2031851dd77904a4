import { createRequire } from 'node:module';
import { modelSource } from '../../src/cli/host/cache';
import { startBackend } from '../../src/compute/backend';
import { fetchModel } from '../../src/models/source';
import { loadBase } from '../../src/training/learners';

export const noGpu = {
  webgpu: () => Promise.reject(new Error('No WebGPU here.')),
  wasmLocation: createRequire(import.meta.url).resolve(
    '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm',
  ),
};

export const startWasm = () => startBackend(noGpu, 'wasm');

export const tinyFiles = () => fetchModel(modelSource('test/reference/tiny-bert'));

export function memoryStore() {
  const entries = new Map();
  return {
    entries,
    get: async (key) => entries.get(key),
    put: async (key, values) => void entries.set(key, values),
  };
}

export const tinyBase = async (store = memoryStore()) => loadBase(await tinyFiles(), store);

export const matrix = (rows) => ({
  data: Float32Array.from(rows.flat()),
  rows: rows.length,
  columns: rows[0].length,
});
