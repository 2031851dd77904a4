import wasmLocation from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url';
import type { ComputeHost } from '../src/compute/backend';

export const workerCompute: ComputeHost = {
  webgpu: () =>
    navigator.gpu
      ? Promise.resolve(navigator.gpu)
      : Promise.reject(new Error('This browser does not offer WebGPU.')),
  // The dev server gives a bare path, which means nothing in a worker that started from a blob.
  wasmLocation: new URL(wasmLocation, import.meta.url).href,
};
