/**
 * One thread's matrix product, after Goto and van de Geijn 2008: both sides are copied into panels
 * in the order of use, and a tile of 4 x 8 sums stays in registers. V8 spills any larger tile on x86.
 * A sum's order depends on nothing but the inner size, so any number of threads gives the same bits.
 */
import { at, load4, madd, store4 } from './lanes';

const DEPTH = 384;
const MOST_ROWS = 256;
const MOST_COLUMNS = 64;

/** How much of a thread's scratch memory `multiply` uses. */
export const PANEL_FLOATS = DEPTH * (MOST_ROWS + MOST_COLUMNS);

/** Copies four lines that each run along the inner dimension, 4 x 4 values at a time. */
function packTurned(source: usize, across: i32, depth: i32, width: i32, target: usize): void {
  for (let k = 0; k < depth; k += 4) {
    const first = v128.load(at(source, k));
    const second = v128.load(at(source, k + across));
    const third = v128.load(at(source, k + 2 * across));
    const fourth = v128.load(at(source, k + 3 * across));
    const upperLeft = f32x4.shuffle(first, second, 0, 4, 1, 5);
    const lowerLeft = f32x4.shuffle(third, fourth, 0, 4, 1, 5);
    const upperRight = f32x4.shuffle(first, second, 2, 6, 3, 7);
    const lowerRight = f32x4.shuffle(third, fourth, 2, 6, 3, 7);
    v128.store(at(target, k * width), i64x2.shuffle(upperLeft, lowerLeft, 0, 2));
    v128.store(at(target, (k + 1) * width), i64x2.shuffle(upperLeft, lowerLeft, 1, 3));
    v128.store(at(target, (k + 2) * width), i64x2.shuffle(upperRight, lowerRight, 0, 2));
    v128.store(at(target, (k + 3) * width), i64x2.shuffle(upperRight, lowerRight, 1, 3));
  }
}

/**
 * Copies the rows of a, or the columns of b, into panels of [depth, width], filled up with zeros.
 * One of `across` (from line to line) and `along` (the inner dimension) is 1.
 */
function pack(
  source: usize,
  across: i32,
  along: i32,
  lines: i32,
  depth: i32,
  width: i32,
  target: usize,
): void {
  const whole = lines & ~3;
  const wholeDepth = across == 1 ? depth : depth & ~3;
  if (across == 1) {
    for (let k = 0; k < depth; k++) {
      for (let line = 0; line < whole; line += 4) {
        const place = (line & -width) * depth + (line & (width - 1)) + k * width;
        v128.store(at(target, place), v128.load(at(source, k * along + line)));
      }
    }
  }
  for (let line = 0; line < ((lines + width - 1) & -width); line += 4) {
    const from = at(source, line * across);
    const to = at(target, (line & -width) * depth + (line & (width - 1)));
    if (line < whole && across != 1) packTurned(from, across, wholeDepth, width, to);
    for (let k = line < whole ? wholeDepth : 0; k < depth; k++) {
      v128.store(at(to, k * width), f32x4.splat(0));
      for (let lane = 0; lane < min(4, lines - line); lane++)
        store<f32>(at(to, k * width + lane), load<f32>(at(from, lane * across + k * along)));
    }
  }
}

function put(out: usize, left: i32, add: bool, near: v128, far: v128): void {
  if (left >= 8) {
    v128.store(out, add ? f32x4.add(near, v128.load(out)) : near);
    v128.store(out, add ? f32x4.add(far, v128.load(out, 16)) : far, 16);
  } else {
    store4(out, 0, left, add ? f32x4.add(near, load4(out, 0, left)) : near);
    if (left > 4) store4(out, 4, left - 4, add ? f32x4.add(far, load4(out, 4, left - 4)) : far);
  }
}

/** Every panel of a, times one panel of b. */
function multiplyPanels(
  a: usize,
  panel: usize,
  out: usize,
  stride: i32,
  rows: i32,
  depth: i32,
  columns: i32,
  add: bool,
): void {
  const end = at(panel, 8 * depth);
  for (let row = 0; row < rows; row += 4) {
    const zero = f32x4.splat(0);
    let near0 = zero,
      near1 = zero,
      near2 = zero,
      near3 = zero;
    let far0 = zero,
      far1 = zero,
      far2 = zero,
      far3 = zero;
    let b = panel;
    do {
      const near = v128.load(b);
      const far = v128.load(b, 16);
      let value = v128.load32_splat(a);
      near0 = madd(value, near, near0);
      far0 = madd(value, far, far0);
      value = v128.load32_splat(a, 4);
      near1 = madd(value, near, near1);
      far1 = madd(value, far, far1);
      value = v128.load32_splat(a, 8);
      near2 = madd(value, near, near2);
      far2 = madd(value, far, far2);
      value = v128.load32_splat(a, 12);
      near3 = madd(value, near, near3);
      far3 = madd(value, far, far3);
      a += 16;
      b += 32;
    } while (b != end);
    put(at(out, row * stride), columns, add, near0, far0);
    if (row + 1 < rows) put(at(out, (row + 1) * stride), columns, add, near1, far1);
    if (row + 2 < rows) put(at(out, (row + 2) * stride), columns, add, near2, far2);
    if (row + 3 < rows) put(at(out, (row + 3) * stride), columns, add, near3, far3);
  }
}

/** out = a b, or with `add`, that and what was there. Strides are in floats: a row's, then a column's. */
export function multiply(
  scratch: usize,
  a: usize,
  aDown: i32,
  aRight: i32,
  b: usize,
  bDown: i32,
  bRight: i32,
  out: usize,
  outDown: i32,
  rows: i32,
  inner: i32,
  columns: i32,
  add: bool,
): void {
  const bPanels = at(scratch, DEPTH * MOST_ROWS);
  for (let top = 0; top < rows; top += MOST_ROWS) {
    const height = min(MOST_ROWS, rows - top);
    for (let k = 0; k < inner; k += DEPTH) {
      const depth = min(DEPTH, inner - k);
      pack(at(a, top * aDown + k * aRight), aDown, aRight, height, depth, 4, scratch);
      for (let left = 0; left < columns; left += MOST_COLUMNS) {
        const width = min(MOST_COLUMNS, columns - left);
        pack(at(b, k * bDown + left * bRight), bRight, bDown, width, depth, 8, bPanels);
        for (let column = 0; column < width; column += 8) {
          const corner = at(out, top * outDown + left + column);
          const panel = at(bPanels, column * depth);
          multiplyPanels(
            scratch,
            panel,
            corner,
            outDown,
            height,
            depth,
            width - column,
            add || k > 0,
          );
        }
      }
    }
  }
}
