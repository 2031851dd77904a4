/** out = layerNorm(dropout(x) + residual), forward and backward. A workgroup takes a row. */
import { kernel } from '../active';
import { floats } from '../heap';
import type { Span } from '../span';
import { DROPOUT_WGSL, dropoutFactor, type Dropout } from './dropout';

interface NormArgs {
  scale: Span;
  /** One for each row: written forward, read backward. */
  inverseDeviations: Span;
  rows: number;
  columns: number;
  dropout: Dropout;
}

interface AddNormArgs extends NormArgs {
  /** Overwritten with the standardised sum, which the backward pass needs. */
  x: Span;
  residual?: Span;
  shift: Span;
  out: Span;
  epsilon: number;
}

interface AddNormBackwardArgs extends NormArgs {
  standardised: Span;
  /** Arrives as the gradient of `out`, and leaves as that of `residual`. */
  gradient: Span;
  xGradient?: Span;
}

const LANES = 32;

const rowProgram = (body: string): string => `${DROPOUT_WGSL}
  var<workgroup> partial: array<array<vec2f, ${LANES}>, 2>;
  fn rowMean(turn: u32, lane: u32, value: vec2f) -> vec2f {
    partial[turn][lane] = value;
    workgroupBarrier();
    var total = vec2f();
    for (var other = 0u; other < ${LANES}u; other++) { total += partial[turn][other]; }
    return total / f32(u.columns);
  }
  @compute @workgroup_size(${LANES})
  fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let row = group.x;
    ${body}
  }`;

const overRow = (body: string): string => `
  for (var column = lane; column < u.columns; column += ${LANES}u) {
    let at = row * u.columns + column;
    ${body}
  }`;

export const addNorm = kernel<AddNormArgs>({
  webgpu(gpu, args) {
    const { x, residual, scale, shift, out, inverseDeviations, columns, epsilon } = args;
    gpu.run({
      key: 'addNorm',
      inputs: { residual, scale, shift },
      outputs: { x, out, inverseDeviations },
      integers: { columns, ...args.dropout },
      floats: { epsilon },
      workgroups: [args.rows],
      source: () =>
        rowProgram(`
          var total = 0.0;
          ${overRow(`x[at] = x[at] * dropoutFactor(at) ${residual ? '+ residual[at]' : ''};
            total += x[at];`)}
          let mean = rowMean(0u, lane, vec2f(total)).x;
          var squares = 0.0;
          ${overRow('squares += (x[at] - mean) * (x[at] - mean);')}
          let inverse = inverseSqrt(rowMean(1u, lane, vec2f(squares)).x + u.epsilon);
          if (lane == 0u) { inverseDeviations[row] = inverse; }
          ${overRow(`x[at] = (x[at] - mean) * inverse;
            out[at] = x[at] * scale[column] + shift[column];`)}`),
    });
  },
  wasm(args) {
    const { rows, columns, dropout } = args;
    const [x, scale, shift, out] = [args.x, args.scale, args.shift, args.out].map(floats);
    const residual = args.residual && floats(args.residual);
    const inverseDeviations = floats(args.inverseDeviations);
    for (let row = 0; row < rows; row++) {
      const [start, end] = [row * columns, (row + 1) * columns];
      let total = 0;
      for (let at = start; at < end; at++) {
        x[at] = x[at] * dropoutFactor(dropout, at) + (residual ? residual[at] : 0);
        total += x[at];
      }
      const mean = total / columns;
      let squares = 0;
      for (let at = start; at < end; at++) squares += (x[at] - mean) * (x[at] - mean);
      const inverse = (inverseDeviations[row] = 1 / Math.sqrt(squares / columns + args.epsilon));
      for (let at = start; at < end; at++) {
        x[at] = (x[at] - mean) * inverse;
        out[at] = x[at] * scale[at - start] + shift[at - start];
      }
    }
  },
});

export const addNormBackward = kernel<AddNormBackwardArgs>({
  webgpu(gpu, args) {
    const { standardised, scale, inverseDeviations, gradient, xGradient, columns } = args;
    gpu.run({
      key: 'addNormBackward',
      inputs: { standardised, scale, inverseDeviations },
      outputs: { gradient, xGradient },
      integers: { columns, ...args.dropout },
      workgroups: [args.rows],
      source: () =>
        rowProgram(`
          var totals = vec2f();
          ${overRow('totals += gradient[at] * scale[column] * vec2f(1.0, standardised[at]);')}
          let means = rowMean(0u, lane, totals);
          ${overRow(`
            let centred = gradient[at] * scale[column] - means.x - standardised[at] * means.y;
            gradient[at] = centred * inverseDeviations[row];
            ${xGradient ? 'xGradient[at] = gradient[at] * dropoutFactor(at);' : ''}`)}`),
    });
  },
  wasm(args) {
    const { rows, columns, dropout } = args;
    const [standardised, scale] = [floats(args.standardised), floats(args.scale)];
    const [gradient, inverseDeviations] = [floats(args.gradient), floats(args.inverseDeviations)];
    const xGradient = args.xGradient && floats(args.xGradient);
    for (let row = 0; row < rows; row++) {
      const [start, end] = [row * columns, (row + 1) * columns];
      let [total, aligned] = [0, 0];
      for (let at = start; at < end; at++) {
        gradient[at] *= scale[at - start];
        total += gradient[at];
        aligned += gradient[at] * standardised[at];
      }
      for (let at = start; at < end; at++) {
        const centred = gradient[at] - (total + standardised[at] * aligned) / columns;
        gradient[at] = centred * inverseDeviations[row];
        if (xGradient) xGradient[at] = gradient[at] * dropoutFactor(dropout, at);
      }
    }
  },
});
