/** The larger models' shapes, for seeded weights. */
import type { EncoderConfig } from '../../src/models/config';
import { MINILM } from '../../src/models/random-weights';

export const BERT_BASE_SHAPE: EncoderConfig = {
  ...MINILM,
  hidden_size: 768,
  intermediate_size: 3072,
  num_hidden_layers: 12,
};

export const LONGFORMER_SHAPE: EncoderConfig = {
  ...BERT_BASE_SHAPE,
  model_type: 'longformer',
  vocab_size: 50265,
  max_position_embeddings: 4098,
  type_vocab_size: 1,
  pad_token_id: 1,
  attention_window: 512,
  layer_norm_eps: 1e-5,
};
