/** out = a b, with a bias, an addend and an activation or its slope applied on the way out. */
import { kernel } from '../active';
import { transposed } from '../arrays';
import { floats, heapProduct } from '../heap';
import { allocate, scoped } from '../memory';
import type { Span } from '../span';
import { activate, applySlope } from './activations';
import { matmulProgram, type MatmulArgs } from './matmul-shader';

/** The backend's own transposed products are ten times slower than transposing first. */
function flipped(span: Span, rows: number, columns: number): Span {
  const result = allocate(rows * columns);
  transposed(floats(span), rows, columns, floats(result));
  return result;
}

function addInto(target: Float32Array, start: number, addend: Float32Array, count: number): void {
  for (let at = 0; at < count; at++) target[start + at] += addend[at];
}

function portableMatmul(args: MatmulArgs): void {
  const { out, rows, inner, columns, bias, activation, preActivation, slopeAt } = args;
  const count = rows * columns;
  const a = args.transposeA ? flipped(args.a, inner, rows) : args.a;
  const b = args.transposeB ? flipped(args.b, columns, inner) : args.b;
  const product = args.accumulate ? allocate(count) : out;
  heapProduct(a, b, product, rows, inner, columns);

  const values = floats(out);
  if (args.accumulate) addInto(values, 0, floats(product), count);
  if (bias) {
    const biases = floats(bias);
    for (let row = 0; row < rows; row++) addInto(values, row * columns, biases, columns);
  }
  if (preActivation) floats(preActivation).set(values.subarray(0, count));
  if (activation && slopeAt) applySlope(activation, values, floats(slopeAt), count);
  else if (activation) activate(activation, values, count);
}

export const matmul = kernel<MatmulArgs>({
  webgpu: (gpu, args) => gpu.run(matmulProgram(args, gpu.matmulFamily)),
  wasm: (args) => scoped(() => portableMatmul(args)),
});
