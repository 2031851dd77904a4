/**
 * The two families of matmul shader. Both work in 4 x 4 blocks, held as a mat4x4f whose vectors
 * are the block's rows; in WGSL's column-major terms a block product is then `b * a`.
 *
 * `workgroup` stages tiles in workgroup memory, as real GPUs like. `registers` has no barriers,
 * which software adapters pay dearly for.
 */
import type { MatmulFamily } from '../gpu';
import { unroll, type Program } from '../shader';
import type { Span } from '../span';
import { ACTIVATION_WGSL, type Activation } from './activations';

export interface MatmulArgs {
  /** [rows, inner], or [inner, rows] with `transposeA`. */
  a: Span;
  /** [inner, columns], or [columns, inner] with `transposeB`. */
  b: Span;
  out: Span;
  rows: number;
  inner: number;
  columns: number;
  transposeA?: boolean;
  transposeB?: boolean;
  bias?: Span;
  /** Applied to the result, unless `slopeAt` is given. */
  activation?: Activation;
  /** Receives the result as it was before the activation, for the backward pass. */
  preActivation?: Span;
  /** The backward pass: multiply by the activation's slope at these values. */
  slopeAt?: Span;
  /** Add what `out` holds, before any activation. */
  accumulate?: boolean;
}

/**
 * `NAME4(row, column)` reads four neighbours in a row; `wide` rows are a whole number of vec4s. It
 * stops at the matrix's edges, since WGSL may end a thread that reads out of bounds.
 */
function reader(name: string, [height, width]: string[], wide: boolean): string {
  const across = wide ? `(${width} >> 2u)` : width;
  const element = (column: string): string => `${name}[start + min(${column}, ${across} - 1u)]`;
  const value = wide
    ? element('column >> 2u')
    : `vec4f(${unroll(4, (lane) => element(`column + ${lane}u`), ', ')})`;
  return `fn ${name}4(row: u32, column: u32) -> vec4f {
    let start = min(row, ${height} - 1u) * ${across};
    return ${value};
  }`;
}

function writer(name: string, wide: boolean): string {
  const store = (lane: number): string =>
    `if (column + ${lane}u < u.columns) { ${name}[at + ${lane}u] = value[${lane}]; }`;
  return `fn ${name}Store(row: u32, column: u32, value: vec4f) {
    let at = row * u.columns + column;
    ${wide ? `${name}[at >> 2u] = value;` : unroll(4, store)}
  }`;
}

/**
 * Blocks may reach past an edge. That is harmless along rows and columns, whose surplus is never
 * stored, so only the `Edge` forms mask anything: what lies past the inner dimension.
 */
function blocks({ transposeA, transposeB }: MatmulArgs): string {
  const block = (name: string, flip: boolean | undefined): string => {
    const [major, minor] = flip ? ['column', 'row'] : ['row', 'column'];
    const stored = `mat4x4f(${unroll(4, (at) => `${name}4(${major} + ${at}u, ${minor})`, ', ')})`;
    return `fn ${name}Block(row: u32, column: u32) -> mat4x4f {
      return ${flip ? `transpose(${stored})` : stored};
    }`;
  };
  return `${block('a', transposeA)} ${block('b', transposeB)}
    fn aEdge(row: u32, k: u32) -> mat4x4f {
      let block = aBlock(row, k);
      let inside = k + vec4u(0, 1, 2, 3) < vec4u(u.inner);
      return mat4x4f(${unroll(4, (at) => `select(vec4f(), block[${at}], inside)`, ', ')});
    }
    fn bEdge(k: u32, column: u32) -> mat4x4f {
      let block = bBlock(k, column);
      return mat4x4f(${unroll(4, (at) => `select(vec4f(), block[${at}], k + ${at}u < u.inner)`, ', ')});
    }`;
}

function epilogue(args: MatmulArgs, wide: boolean): string {
  const { bias, activation, preActivation, slopeAt, accumulate } = args;
  const activated = slopeAt ? 'value * slope(slopeAt4(row, column))' : 'activate(value)';
  return `
    ${activation ? ACTIVATION_WGSL[activation] : ''}
    ${bias ? reader('bias', ['u.rows', 'u.columns'], wide) : ''}
    ${slopeAt ? reader('slopeAt', ['u.rows', 'u.columns'], wide) : ''}
    ${preActivation ? writer('preActivation', wide) : ''}
    ${reader('out', ['u.rows', 'u.columns'], wide)} ${writer('out', wide)}
    fn finish(firstRow: u32, column: u32, block: mat4x4f) {
      if (column >= u.columns) { return; }
      for (var row = firstRow; row < min(firstRow + 4u, u.rows); row++) {
        var value = block[row - firstRow];
        ${bias ? 'value += bias4(0u, column);' : ''}
        ${accumulate ? 'value += out4(row, column);' : ''}
        ${preActivation ? 'preActivationStore(row, column, value);' : ''}
        ${activation ? `value = ${activated};` : ''}
        outStore(row, column, value);
      }
    }`;
}

/** Blocks that one thread of the register family holds, down and across. */
const [DOWN, ACROSS] = [4, 4];

function registerFamily(): string {
  const cells = (line: (down: number, across: number) => string): string =>
    unroll(DOWN, (down) => unroll(ACROSS, (across) => line(down, across)));
  const step = (form: 'Block' | 'Edge'): string => `
    ${unroll(ACROSS, (across) => `let b${across} = b${form}(k, column + ${4 * across}u);`)}
    ${unroll(
      DOWN,
      (down) => `let a${down} = a${form}(row + ${4 * down}u, k);
        ${unroll(ACROSS, (across) => `sum${down}_${across} += b${across} * a${down};`)}`,
    )}`;
  return `@compute @workgroup_size(8, 4)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      let row = id.y * ${4 * DOWN}u;
      let column = id.x * ${4 * ACROSS}u;
      if (row >= u.rows || column >= u.columns) { return; }
      ${cells((down, across) => `var sum${down}_${across} = mat4x4f();`)}
      var k = 0u;
      for (; k + 4u <= u.inner; k += 4u) { ${step('Block')} }
      if (k < u.inner) { ${step('Edge')} }
      let sums = array(${cells((down, across) => `sum${down}_${across},`)});
      for (var cell = 0u; cell < ${DOWN * ACROSS}u; cell++) {
        finish(row + 4u * (cell / ${ACROSS}u), column + 4u * (cell % ${ACROSS}u), sums[cell]);
      }
    }`;
}

/** 128 threads make a 64 x 64 tile, 16 inner values at a time. Each fetches a block and holds two. */
function workgroupFamily(): string {
  const gather = (line: (at: number) => string): string => `mat4x4f(${unroll(4, line, ', ')})`;
  return `
    var<workgroup> aTile: array<array<vec4f, 4>, 64>;
    var<workgroup> bTile: array<array<vec4f, 16>, 16>;
    @compute @workgroup_size(16, 8)
    fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_id) local: vec3u,
            @builtin(local_invocation_index) thread: u32) {
      var upper = mat4x4f();
      var lower = mat4x4f();
      for (var k = 0u; k < u.inner; k += 16u) {
        if (thread < 64u) {
          let row = 4u * (thread / 4u);
          let block = aEdge(tile.y * 64u + row, k + 4u * (thread % 4u));
          ${unroll(4, (at) => `aTile[row + ${at}u][thread % 4u] = block[${at}];`)}
        } else {
          let depth = 4u * (local.y - 4u);
          let block = bEdge(k + depth, tile.x * 64u + 4u * local.x);
          ${unroll(4, (at) => `bTile[depth + ${at}u][local.x] = block[${at}];`)}
        }
        workgroupBarrier();
        for (var part = 0u; part < 4u; part++) {
          let right = ${gather((at) => `bTile[4u * part + ${at}u][local.x]`)};
          upper += right * ${gather((at) => `aTile[8u * local.y + ${at}u][part]`)};
          lower += right * ${gather((at) => `aTile[8u * local.y + ${at + 4}u][part]`)};
        }
        workgroupBarrier();
      }
      let row = tile.y * 64u + 8u * local.y;
      finish(row, tile.x * 64u + 4u * local.x, upper);
      finish(row + 4u, tile.x * 64u + 4u * local.x, lower);
    }`;
}

type Side = 'rows' | 'inner' | 'columns';

export function matmulProgram(args: MatmulArgs, family: MatmulFamily): Program {
  const { a, b, out, bias, preActivation, slopeAt, rows, inner, columns } = args;
  const integers = { rows, inner, columns };
  const [aHeight, aWidth]: Side[] = args.transposeA ? ['inner', 'rows'] : ['rows', 'inner'];
  const [bHeight, bWidth]: Side[] = args.transposeB ? ['columns', 'inner'] : ['inner', 'columns'];
  const [wideA, wideB, wideOut] = [integers[aWidth], integers[bWidth], columns].map(
    (width) => width % 4 === 0,
  );
  const [aType, bType, outType] = [wideA, wideB, wideOut].map((wide) => (wide ? 'vec4f' : 'f32'));
  const variant = [aWidth, bWidth, aType, bType, outType, args.activation, !!args.accumulate];
  const [tileRows, tileColumns] = family === 'registers' ? [16 * DOWN, 32 * ACROSS] : [64, 64];
  return {
    key: `matmul ${family} ${variant.join()}`,
    inputs: { a, b, bias, slopeAt },
    outputs: { out, preActivation },
    elements: {
      a: aType,
      b: bType,
      bias: outType,
      slopeAt: outType,
      out: outType,
      preActivation: outType,
    },
    integers,
    workgroups: [Math.ceil(columns / tileColumns), Math.ceil(rows / tileRows)],
    source: () => `
      ${reader('a', [`u.${aHeight}`, `u.${aWidth}`], wideA)}
      ${reader('b', [`u.${bHeight}`, `u.${bWidth}`], wideB)}
      ${blocks(args)} ${epilogue(args, wideOut)}
      ${family === 'registers' ? registerFamily() : workgroupFamily()}`,
  };
}
