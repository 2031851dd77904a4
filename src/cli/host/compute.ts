import { fileURLToPath } from 'node:url';
import type { ComputeHost } from '../../compute/backend';
import { messageOf } from '../../compute/faults';

/** Dawn shuts down when its entry object is collected, so one is kept for the life of the process. */
let dawn: GPU | undefined;

async function startDawn(): Promise<GPU> {
  const { create, globals } = await import('webgpu').catch((error: unknown) => {
    throw new Error(`WebGPU for Node could not be loaded (${messageOf(error)}).`);
  });
  const gpu = create([]);
  Object.assign(globalThis, globals);
  // tfjs looks for WebGPU where a browser has it.
  Object.assign(((globalThis as { navigator?: object }).navigator ??= {}), { gpu });
  return gpu;
}

export const nodeCompute: ComputeHost = {
  webgpu: async () => (dawn ??= await startDawn()),
  // The build puts it beside the bundle.
  wasmLocation: fileURLToPath(new URL('./tfjs-backend-wasm-simd.wasm', import.meta.url)),
  memory: Number(process.env.WINNOW_MEMORY_GB) * 1e9 || undefined,
};
