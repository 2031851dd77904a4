/** Self-attention within each packed sequence, with dropout on the probabilities. */
import { kernel } from '../active';
import { floats, heapProduct } from '../heap';
import { allocate, release, scoped } from '../memory';
import { PASS_TOKENS } from '../packing';
import type { Span } from '../span';
import {
  backwardPrograms,
  forwardProgram,
  type AttentionArgs,
  type AttentionBackwardArgs,
} from './attention-shader';
import { dropoutFactor } from './dropout';

/** One head's [length, headSize] part of a larger matrix. */
interface Strip {
  span: Span;
  start: number;
  stride: number;
}

/** One head of one sequence, whose matrices the portable form multiplies one at a time. */
class Head {
  constructor(
    private readonly args: AttentionArgs,
    private readonly work: { gathered: [Span, Span]; product: Span },
    private readonly index: number,
    private readonly first: number,
    readonly length: number,
  ) {}

  /** Its query, key and value parts of a [tokens, 3, heads, headSize] matrix. */
  roles(span: Span): Strip[] {
    return [0, 1, 2].map((role) => this.strip(span, role, 3));
  }

  strip(span: Span, role = 0, roles = 1): Strip {
    const { heads, headSize } = this.args;
    const start = ((this.first * roles + role) * heads + this.index) * headSize;
    return { span, start, stride: roles * heads * headSize };
  }

  /** Where a query's log-sum-exp is kept. */
  cell(query: number): number {
    return (this.first + query) * this.args.heads + this.index;
  }

  kept(query: number, key: number): number {
    return dropoutFactor(this.args.dropout, this.cell(query) * PASS_TOKENS + this.first + key);
  }

  /** Where the bias of a query's first key is kept. */
  firstBias(query: number): number {
    return (2 * this.index + 1) * PASS_TOKENS - query;
  }

  /** square = left right^T */
  compare(left: Strip, right: Strip, square: Span): void {
    const [a, b] = [this.gather(left, 0, false), this.gather(right, 1, true)];
    heapProduct(a, b, square, this.length, this.args.headSize, this.length);
  }

  /** target = square source */
  mix(square: Span, source: Strip, target: Strip): void {
    const { length, args, work } = this;
    const { headSize } = args;
    heapProduct(square, this.gather(source, 0, false), work.product, length, length, headSize);
    const [from, to] = [floats(work.product), floats(target.span)];
    for (let row = 0; row < length; row++) {
      const start = target.start + row * target.stride;
      for (let at = 0; at < headSize; at++) to[start + at] = from[row * headSize + at];
    }
  }

  private gather({ span, start, stride }: Strip, into: 0 | 1, flip: boolean): Span {
    const { headSize } = this.args;
    const [from, to] = [floats(span), floats(this.work.gathered[into])];
    const [rowStep, columnStep] = flip ? [1, this.length] : [headSize, 1];
    for (let row = 0; row < this.length; row++) {
      for (let at = 0; at < headSize; at++) {
        to[row * rowStep + at * columnStep] = from[start + row * stride + at];
      }
    }
    return this.work.gathered[into];
  }
}

/** Visits every head of every sequence, with `count` [length, length] matrices to work in. */
function forEachHead(
  args: AttentionArgs,
  count: number,
  visit: (head: Head, squares: Span[]) => void,
): void {
  const { offsets, sequences } = args.batch;
  for (let sequence = 0; sequence < sequences; sequence++) {
    scoped(() => {
      const length = offsets[sequence + 1] - offsets[sequence];
      const room = (): Span => allocate(length * args.headSize);
      const work = { gathered: [room(), room()] as [Span, Span], product: room() };
      const squares = Array.from({ length: count }, () => allocate(length * length));
      for (let index = 0; index < args.heads; index++) {
        visit(new Head(args, work, index, offsets[sequence], length), squares);
      }
    });
  }
}

function portableForward(args: AttentionArgs): void {
  const scale = args.headSize ** -0.5;
  forEachHead(args, 1, (head, [square]) => {
    const { length } = head;
    const [queries, keys, values] = head.roles(args.qkv);
    head.compare(queries, keys, square);
    const [scores, logSums] = [floats(square), floats(args.logSums)];
    const biases = args.distanceBias && floats(args.distanceBias);
    for (let query = 0; query < length; query++) {
      const [start, end] = [query * length, (query + 1) * length];
      if (biases) {
        const shift = head.firstBias(query) - start;
        for (let at = start; at < end; at++) scores[at] += biases[at + shift] / scale;
      }
      let peak = -Infinity;
      let total = 0;
      for (let at = start; at < end; at++) if (scores[at] > peak) peak = scores[at];
      for (let at = start; at < end; at++) {
        total += scores[at] = Math.exp((scores[at] - peak) * scale);
      }
      logSums[head.cell(query)] = peak * scale + Math.log(total);
      for (let at = start; at < end; at++) scores[at] *= head.kept(query, at - start) / total;
    }
    head.mix(square, values, head.strip(args.context));
  });
}

function portableBackward(args: AttentionBackwardArgs): void {
  const scale = args.headSize ** -0.5;
  forEachHead(args, 4, (head, squares) => {
    const { length } = head;
    const [scoreSquare, pullSquare, flippedShares, flippedPulls] = squares;
    const [queries, keys, values] = head.roles(args.qkv);
    const upstream = head.strip(args.contextGradient);
    head.compare(queries, keys, scoreSquare);
    head.compare(upstream, values, pullSquare);
    const [scores, pulls, sharesByKey, pullsByKey] = squares.map(floats);
    const logSums = floats(args.logSums);
    for (let query = 0; query < length; query++) {
      const logSum = logSums[head.cell(query)];
      let mean = 0;
      for (let key = 0, at = query * length; key < length; key++, at++) {
        const factor = head.kept(query, key);
        scores[at] = Math.exp(scores[at] * scale - logSum);
        sharesByKey[key * length + query] = scores[at] * factor;
        pulls[at] *= factor;
        mean += scores[at] * pulls[at];
      }
      for (let key = 0, at = query * length; key < length; key++, at++) {
        pullsByKey[key * length + query] = pulls[at] = scores[at] * (pulls[at] - mean) * scale;
      }
    }
    const [queryGradient, keyGradient, valueGradient] = head.roles(args.qkvGradient);
    head.mix(pullSquare, keys, queryGradient);
    head.mix(flippedPulls, queries, keyGradient);
    head.mix(flippedShares, upstream, valueGradient);
  });
}

export const attention = kernel<AttentionArgs>({
  webgpu: (gpu, args) => gpu.run(forwardProgram(args)),
  wasm: portableForward,
});

export const attentionBackward = kernel<AttentionBackwardArgs>({
  webgpu(gpu, args) {
    const expected = allocate(args.logSums.length);
    for (const program of backwardPrograms(args, expected)) gpu.run(program);
    release(expected);
  },
  wasm: portableBackward,
});
