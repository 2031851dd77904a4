/** Where the encoder families differ. */
import { range } from '../compute/arrays';
import { PASS_TOKENS } from '../compute/packing';

interface Family {
  architecture: string;
  /** Within a layer, the modules of query, key and value, of their projection, and of its norm. */
  attention: { roles: string[]; project: string; norm: string };
  firstPosition: number;
  tokenTypes: boolean;
  /** The tensor of a [buckets, heads] bias that every layer adds to its attention scores. */
  distanceBias?: string;
}

export const FAMILY_NAMES = ['bert', 'mpnet'] as const;

export const FAMILIES: Record<(typeof FAMILY_NAMES)[number], Family> = {
  bert: {
    architecture: 'BertModel',
    attention: {
      roles: ['query', 'key', 'value'].map((role) => `attention.self.${role}`),
      project: 'attention.output.dense',
      norm: 'attention.output',
    },
    firstPosition: 0,
    tokenTypes: true,
  },
  mpnet: {
    architecture: 'MPNetModel',
    attention: {
      roles: ['q', 'k', 'v'].map((role) => `attention.attn.${role}`),
      project: 'attention.attn.o',
      norm: 'attention',
    },
    firstPosition: 2,
    tokenTypes: false,
    distanceBias: 'encoder.relative_attention_bias.weight',
  },
};

export const DISTANCE_BUCKETS = 32;

/** T5's buckets (Raffel et al. 2020): on each side, eight exact ones, then two for each doubling. */
function bucketOf(ahead: number): number {
  const distance = Math.abs(ahead);
  const size = distance < 8 ? distance : Math.min(15, 2 + Math.floor(Math.log2(distance ** 2)));
  return size + (ahead > 0 ? DISTANCE_BUCKETS / 2 : 0);
}

/** Spreads the buckets out, into the table that the attention kernel reads. */
export function biasByDistance(buckets: Float32Array, heads: number): Float32Array {
  const aheads = range(2 * PASS_TOKENS).map((at) => at - PASS_TOKENS);
  return Float32Array.from(
    range(heads).flatMap((head) => aheads.map((ahead) => buckets[bucketOf(ahead) * heads + head])),
  );
}
