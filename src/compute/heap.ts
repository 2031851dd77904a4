/**
 * Direct access to tensors on tfjs's wasm backend. The heap moves when it grows, which empties
 * every view of it: take views after the last allocation or product, and do not keep them.
 */
import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import { backend, memory } from '@tensorflow/tfjs-core';
import type { Span } from './span';

type NativeMatmul = (...args: (number | Uint8Array)[]) => void;

/** tfjs's types leave out what Emscripten adds. */
type WasmModule = BackendWasm['wasm'] & {
  HEAPU8: Uint8Array;
  cwrap(name: string, returns: null, types: string[]): NativeMatmul;
};

const wasmBackend = (): BackendWasm & { wasm: WasmModule } =>
  backend() as BackendWasm & { wasm: WasmModule };

/** The heap's addresses have 32 bits, and its allocator wraps around instead of failing. */
export function heapHasRoomFor(length: number): boolean {
  return memory().numBytes + 4 * length < 3.5 * 2 ** 30;
}

export function addressOf({ tensor, offset }: Span): number {
  return wasmBackend().getMemoryOffset(tensor.dataId) + 4 * offset;
}

export function floats(span: Span): Float32Array {
  return new Float32Array(wasmBackend().wasm.HEAPU8.buffer, addressOf(span), span.length);
}

export function integers(span: Span): Int32Array {
  return new Int32Array(wasmBackend().wasm.HEAPU8.buffer, addressOf(span), span.length);
}

const nativeMatmuls = new WeakMap<WasmModule, NativeMatmul>();
const FIRST_BORROWED_ID = 2 ** 31 - 4;

/**
 * out[rows, columns] = a[rows, inner] b[inner, columns], by the backend's SIMD kernel. That kernel
 * caches its repacked `b` by tensor id, which would go stale when weights change in place. So the
 * spans are lent to it under ids that are withdrawn straight afterwards.
 */
export function heapProduct(
  a: Span,
  b: Span,
  out: Span,
  rows: number,
  inner: number,
  columns: number,
): void {
  const { wasm } = wasmBackend();
  let multiply = nativeMatmuls.get(wasm);
  if (!multiply) {
    const operand = ['number', 'array', 'number'];
    const types = [...operand, ...operand, 'number', 'number', 'number'];
    multiply = wasm.cwrap('BatchMatMul', null, types);
    nativeMatmuls.set(wasm, multiply);
  }
  const ids = [a, b, out].map((span, at) => {
    wasm.tfjs.registerTensor(FIRST_BORROWED_ID + at, span.length, addressOf(span));
    return FIRST_BORROWED_ID + at;
  });
  const shape = (...sizes: number[]): Uint8Array =>
    new Uint8Array(Int32Array.of(1, ...sizes).buffer);
  multiply(ids[0], shape(rows, inner), 3, ids[1], shape(inner, columns), 3, 0, 0, ids[2]);
  for (const id of ids) wasm.tfjs.disposeData(id);
}
