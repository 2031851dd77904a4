/** A checkpoint's tensors, whichever kind of file holds them. */
import { Float16Array } from '@petamoriken/float16';

export interface NamedTensor {
  shape: number[];
  data: Float32Array;
}

export type TensorLookup = (name: string) => NamedTensor | undefined;

export const sizeOf = (shape: readonly number[]): number =>
  shape.reduce((size, side) => size * side, 1);

interface FloatType {
  bytes: number;
  widen: (buffer: ArrayBuffer) => Float32Array;
}

const FLOAT_TYPES = new Map<string, FloatType>([
  ['F32', { bytes: 4, widen: (buffer) => new Float32Array(buffer) }],
  ['F16', { bytes: 2, widen: (buffer) => fromHalves(buffer, halfTable()) }],
  ['BF16', { bytes: 2, widen: (buffer) => fromHalves(buffer, brainTable()) }],
]);

const everyHalf = (): Uint16Array => new Uint16Array(2 ** 16).map((_, bits) => bits);
let halves: Float32Array | undefined;
const halfTable = (): Float32Array =>
  (halves ??= Float32Array.from(new Float16Array(everyHalf().buffer)));
/** A bfloat16 is the top half of a float32. */
const brainTable = (): Float32Array =>
  new Float32Array(new Uint32Array(everyHalf()).map((bits) => bits << 16).buffer);

function fromHalves(buffer: ArrayBuffer, table: Float32Array): Float32Array {
  const bits = new Uint16Array(buffer);
  const values = new Float32Array(bits.length);
  for (let at = 0; at < bits.length; at++) values[at] = table[bits[at]];
  return values;
}

/** `type` is as safetensors names it. */
export function floatType(tensor: string, type: string): FloatType {
  const found = FLOAT_TYPES.get(type);
  if (!found) throw new Error(`The tensor ${tensor} is ${type}; Winnow reads F32, F16 and BF16.`);
  return found;
}

/** A copy, so that the file can be let go. */
export const decodeFloats = ({ widen }: FloatType, stored: Uint8Array): Float32Array =>
  widen(new Uint8Array(stored).buffer);
