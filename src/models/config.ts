import * as v from 'valibot';
import { FAMILY_NAMES } from './family';
import { parseJson } from './json';

/** A model is written in the oldest format that can hold it. */
export const MODEL_FORMATS = { classes: 1, multipleChoice: 2 };
export const LEARNERS = ['head', 'finetune'] as const;
export type Learner = (typeof LEARNERS)[number];

const size = v.pipe(v.number(), v.integer(), v.minValue(1));
const rate = v.optional(v.pipe(v.number(), v.minValue(0), v.ltValue(1)), 0.1);

/** What an export adds to its encoder's config.json; docs/formats.md describes it. */
const ExportSection = v.object({
  format: v.pipe(
    size,
    v.maxValue(
      MODEL_FORMATS.multipleChoice,
      'this model comes from a newer Winnow. Update Winnow to open it.',
    ),
  ),
  learner: v.picklist(LEARNERS),
  classes: v.pipe(v.array(v.string()), v.minLength(2)),
  max_tokens: size,
  multiple_choice: v.optional(v.boolean()),
});

const Config = v.looseObject({
  model_type: v.picklist(
    FAMILY_NAMES,
    ({ received }) => `Winnow runs BERT and MPNet, and this is ${received}.`,
  ),
  hidden_act: v.optional(v.literal('gelu'), 'gelu'),
  position_embedding_type: v.optional(v.literal('absolute')),
  vocab_size: size,
  hidden_size: size,
  intermediate_size: size,
  num_hidden_layers: size,
  num_attention_heads: size,
  max_position_embeddings: size,
  type_vocab_size: v.optional(size, 2),
  layer_norm_eps: v.optional(v.number(), 1e-12),
  hidden_dropout_prob: rate,
  attention_probs_dropout_prob: rate,
  winnow: v.optional(ExportSection),
});

/** A Hugging Face config.json, under its own field names. Unknown fields are carried along. */
export type EncoderConfig = v.InferOutput<typeof Config>;

export function parseConfig(bytes: Uint8Array): EncoderConfig {
  const config = parseJson('config.json', bytes, Config);
  if (config.hidden_size % config.num_attention_heads !== 0) {
    throw new Error('Cannot use config.json: num_attention_heads does not divide hidden_size.');
  }
  return config;
}
