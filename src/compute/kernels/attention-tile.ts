/** The portable form of attention works on tiles: some queries of one head, and the keys in their reach. */
import { chunks, range } from '../arrays';
import { floats, heapProduct } from '../heap';
import { allocate, scoped } from '../memory';
import type { Span } from '../span';
import { bucketOf, FULL_REACH } from './attention-reach';
import type { AttentionArgs } from './attention-shader';
import { dropoutFactor } from './dropout';

/** Under a sliding window, a tile has this many queries. That keeps memory linear in a text's length. */
const TILE_QUERIES = 128;

/** One head's part of some rows of a larger matrix. */
interface Strip {
  span: Span;
  start: number;
  stride: number;
  tokens: readonly number[];
}

interface Tokens {
  queries: readonly number[];
  keys: readonly number[];
  /** The keys before this one are seen from any distance. */
  firstLocal: number;
}

export class Tile {
  constructor(
    private readonly args: AttentionArgs,
    private readonly work: { gathered: [Span, Span]; product: Span },
    private readonly head: number,
    readonly tokens: Tokens,
  ) {}

  /** Its query, key and value parts of a [tokens, 3, heads, headSize] matrix. */
  roles(span: Span): Strip[] {
    return [0, 1, 2].map((role) => this.strip(span, role, 3));
  }

  strip(span: Span, role = 0, roles = 1): Strip {
    const { heads, headSize } = this.args;
    const tokens = role === 0 ? this.tokens.queries : this.tokens.keys;
    const start = (role * heads + this.head) * headSize;
    return { span, start, stride: roles * heads * headSize, tokens };
  }

  /** Where a query's log-sum-exp is kept. */
  cell(query: number): number {
    return this.tokens.queries[query] * this.args.heads + this.head;
  }

  kept(query: number, key: number): number {
    const { dropout, batch } = this.args;
    return dropoutFactor(dropout, this.cell(query) * batch.room + this.tokens.keys[key]);
  }

  /** Where the bias of a score is kept. */
  bucket(query: number, key: number): number {
    const { queries, keys } = this.tokens;
    return bucketOf(keys[key] - queries[query]) * this.args.heads + this.head;
  }

  /** Fills `square` with the [queries, keys] scores before scaling. A key out of reach gets -Infinity. */
  score(square: Span): void {
    const { qkv, distanceBias, headSize, reach = FULL_REACH } = this.args;
    const [own, other] = this.roles(qkv);
    this.compare(own, other, square);
    if (!distanceBias && reach === FULL_REACH) return;
    const { queries, keys, firstLocal } = this.tokens;
    const [scores, biases] = [floats(square), distanceBias && floats(distanceBias)];
    const unscale = Math.sqrt(headSize);
    for (let query = 0, at = 0; query < queries.length; query++) {
      for (let key = 0; key < keys.length; key++, at++) {
        if (biases) scores[at] += biases[this.bucket(query, key)] * unscale;
        if (keys[key] >= firstLocal && Math.abs(keys[key] - queries[query]) > reach.window)
          scores[at] = -Infinity;
      }
    }
  }

  /** square = left right^T */
  compare(left: Strip, right: Strip, square: Span): void {
    const [a, b] = [this.gather(left, 0, false), this.gather(right, 1, true)];
    heapProduct(a, b, square, left.tokens.length, this.args.headSize, right.tokens.length);
  }

  /** target = square source, or with `add`, that and what was there. */
  mix(square: Span, source: Strip, target: Strip, add = false): void {
    const [{ headSize }, { product }, rows] = [this.args, this.work, target.tokens.length];
    heapProduct(
      square,
      this.gather(source, 0, false),
      product,
      rows,
      source.tokens.length,
      headSize,
    );
    const [from, to] = [floats(product), floats(target.span)];
    for (let row = 0; row < rows; row++) {
      const start = target.start + target.tokens[row] * target.stride;
      for (let at = 0; at < headSize; at++)
        to[start + at] = from[row * headSize + at] + (add ? to[start + at] : 0);
    }
  }

  private gather({ span, start, stride, tokens }: Strip, into: 0 | 1, flip: boolean): Span {
    const { headSize } = this.args;
    const [from, to] = [floats(span), floats(this.work.gathered[into])];
    const [rowStep, columnStep] = flip ? [1, tokens.length] : [headSize, 1];
    for (let row = 0; row < tokens.length; row++) {
      const first = start + tokens[row] * stride;
      for (let at = 0; at < headSize; at++) to[row * rowStep + at * columnStep] = from[first + at];
    }
    return this.work.gathered[into];
  }
}

function tilesOf({ batch: { offsets, sequences }, reach = FULL_REACH }: AttentionArgs): Tokens[] {
  const { firstQuery, endQuery, window, globals } = reach;
  return range(sequences).flatMap((sequence) => {
    const [first, size] = [offsets[sequence], offsets[sequence + 1] - offsets[sequence]];
    const all = range(size).map((place) => first + place);
    const parts = chunks(all.slice(firstQuery, endQuery), window < size ? TILE_QUERIES : size);
    return parts.map((queries) => {
      const near = Math.max(globals, queries[0] - first - window);
      const end = queries[0] - first + queries.length + window;
      const keys = [...all.slice(0, globals), ...all.slice(near, end)];
      return { queries, keys, firstLocal: first + globals };
    });
  });
}

/** Visits every tile of every head, with `count` [queries, keys] matrices to work in. */
export function forEachTile(
  args: AttentionArgs,
  count: number,
  visit: (tile: Tile, squares: Span[]) => void,
): void {
  for (const tokens of tilesOf(args)) {
    scoped(() => {
      const { queries, keys } = tokens;
      const room = (): Span => allocate(keys.length * args.headSize);
      const work = { gathered: [room(), room()] as [Span, Span], product: room() };
      const squares = range(count).map(() => allocate(queries.length * keys.length));
      for (const head of range(args.heads)) visit(new Tile(args, work, head, tokens), squares);
    });
  }
}
