/** The mean of each sequence's tokens. */
import { kernel } from '../active';
import { floats } from '../heap';
import type { Packed } from '../packing';
import { forEachIndex } from '../shader';
import type { Span } from '../span';

interface PoolArgs {
  /** [tokens, hidden] */
  states: Span;
  /** [sequences, hidden] */
  pooled: Span;
  batch: Packed;
  hidden: number;
}

export const meanPool = kernel<PoolArgs>({
  webgpu: (gpu, { states, pooled, batch, hidden }) =>
    gpu.run({
      key: 'meanPool',
      inputs: { states, starts: batch.starts },
      outputs: { pooled },
      integers: { count: batch.sequences * hidden, hidden },
      ...forEachIndex(
        batch.sequences * hidden,
        `let first = starts[index / u.hidden];
        let end = starts[index / u.hidden + 1u];
        var total = 0.0;
        for (var token = first; token < end; token++) {
          total += states[token * u.hidden + index % u.hidden];
        }
        pooled[index] = total / f32(end - first);`,
      ),
    }),
  wasm({ states, pooled, batch: { offsets, sequences }, hidden }) {
    const [from, to] = [floats(states), floats(pooled).fill(0, 0, sequences * hidden)];
    for (let sequence = 0; sequence < sequences; sequence++) {
      const share = 1 / (offsets[sequence + 1] - offsets[sequence]);
      for (let token = offsets[sequence]; token < offsets[sequence + 1]; token++) {
        for (let at = 0; at < hidden; at++) {
          to[sequence * hidden + at] += from[token * hidden + at] * share;
        }
      }
    }
  },
});

/** Takes the gradient in `pooled`, and writes the gradient of `states`. */
export const meanPoolBackward = kernel<PoolArgs>({
  webgpu: (gpu, { states, pooled, batch, hidden }) =>
    gpu.run({
      key: 'meanPoolBackward',
      inputs: { pooled, starts: batch.starts, owners: batch.owners },
      outputs: { states },
      integers: { count: batch.tokens * hidden, hidden },
      ...forEachIndex(
        batch.tokens * hidden,
        `let owner = owners[index / u.hidden];
        let size = f32(starts[owner + 1u] - starts[owner]);
        states[index] = pooled[owner * u.hidden + index % u.hidden] / size;`,
      ),
    }),
  wasm({ states, pooled, batch: { offsets, sequences }, hidden }) {
    const [from, to] = [floats(pooled), floats(states)];
    for (let sequence = 0; sequence < sequences; sequence++) {
      const share = 1 / (offsets[sequence + 1] - offsets[sequence]);
      for (let token = offsets[sequence]; token < offsets[sequence + 1]; token++) {
        for (let at = 0; at < hidden; at++) {
          to[token * hidden + at] = from[sequence * hidden + at] * share;
        }
      }
    }
  },
});
