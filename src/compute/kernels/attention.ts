/** Self-attention within each packed sequence, with dropout on the probabilities. */
import { kernel } from '../active';
import { floats } from '../heap';
import { allocate, scoped } from '../memory';
import { DISTANCE_BUCKETS } from './attention-reach';
import {
  backwardPrograms,
  distanceProgram,
  forwardProgram,
  type AttentionArgs,
  type AttentionBackwardArgs,
} from './attention-shader';
import { forEachTile } from './attention-tile';
import { addColumnSums } from './column-sum';

function portableForward(args: AttentionArgs): void {
  const scale = args.headSize ** -0.5;
  forEachTile(args, 1, (tile, [square]) => {
    const [rows, columns] = [tile.tokens.queries.length, tile.tokens.keys.length];
    tile.score(square);
    const [scores, logSums] = [floats(square), floats(args.logSums)];
    for (let query = 0; query < rows; query++) {
      const [start, end] = [query * columns, (query + 1) * columns];
      let peak = -Infinity;
      let total = 0;
      for (let at = start; at < end; at++) if (scores[at] > peak) peak = scores[at];
      for (let at = start; at < end; at++) {
        total += scores[at] = Math.exp((scores[at] - peak) * scale);
      }
      logSums[tile.cell(query)] = peak * scale + Math.log(total);
      for (let at = start; at < end; at++) scores[at] *= tile.kept(query, at - start) / total;
    }
    tile.mix(square, tile.roles(args.qkv)[2], tile.strip(args.context));
  });
}

function portableBackward(args: AttentionBackwardArgs): void {
  const scale = args.headSize ** -0.5;
  floats(args.qkvGradient).fill(0, 0, 3 * args.batch.tokens * args.heads * args.headSize);
  forEachTile(args, 4, (tile, squares) => {
    const [rows, columns] = [tile.tokens.queries.length, tile.tokens.keys.length];
    const [scoreSquare, pullSquare, flippedShares, flippedPulls] = squares;
    const [queries, keys, values] = tile.roles(args.qkv);
    const upstream = tile.strip(args.contextGradient);
    tile.score(scoreSquare);
    tile.compare(upstream, values, pullSquare);
    const [scores, pulls, sharesByKey, pullsByKey] = squares.map(floats);
    const logSums = floats(args.logSums);
    const buckets = args.distanceGradient && floats(args.distanceGradient);
    for (let query = 0; query < rows; query++) {
      const logSum = logSums[tile.cell(query)];
      let mean = 0;
      for (let key = 0, at = query * columns; key < columns; key++, at++) {
        const factor = tile.kept(query, key);
        scores[at] = Math.exp(scores[at] * scale - logSum);
        sharesByKey[key * rows + query] = scores[at] * factor;
        pulls[at] *= factor;
        mean += scores[at] * pulls[at];
      }
      for (let key = 0, at = query * columns; key < columns; key++, at++) {
        const scoreGradient = scores[at] * (pulls[at] - mean);
        if (buckets) buckets[tile.bucket(query, key)] += scoreGradient;
        pullsByKey[key * rows + query] = pulls[at] = scoreGradient * scale;
      }
    }
    const [queryGradient, keyGradient, valueGradient] = tile.roles(args.qkvGradient);
    tile.mix(pullSquare, keys, queryGradient);
    tile.mix(flippedPulls, queries, keyGradient, true);
    tile.mix(flippedShares, upstream, valueGradient, true);
  });
}

export const attention = kernel<AttentionArgs>({
  webgpu: (gpu, args) => gpu.run(forwardProgram(args)),
  wasm: portableForward,
});

export const attentionBackward = kernel<AttentionBackwardArgs>({
  webgpu: (gpu, args) =>
    scoped(() => {
      const { logSums, distanceGradient, batch, heads } = args;
      const expected = allocate(logSums.length);
      for (const program of backwardPrograms(args, expected)) gpu.run(program);
      if (!distanceGradient) return;
      const [values, columns] = [
        allocate(DISTANCE_BUCKETS * logSums.length),
        DISTANCE_BUCKETS * heads,
      ];
      gpu.run(distanceProgram(args, expected, values));
      addColumnSums({ values, out: distanceGradient, rows: batch.tokens, columns });
    }),
  wasm: portableBackward,
});
