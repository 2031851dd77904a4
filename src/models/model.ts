/** A model as it lies on the host, read from and written to a folder's worth of files. */
import * as v from 'valibot';
import { MODEL_FORMATS, parseConfig, type EncoderConfig, type Learner } from './config';
import { FAMILIES } from './family';
import { scoresOptions, type Head } from './head';
import { jsonBytes, parseJson } from './json';
import { readSafetensors, writeSafetensors, type NamedTensor } from './safetensors';
import { Tokenizer } from './tokenizer';
import {
  blockTensors,
  denseLayout,
  findTensor,
  readBlock,
  readWeights,
  weightTensors,
  type EncoderWeights,
  type Layout,
} from './weights';

export type ModelFiles = Partial<Record<string, Uint8Array>>;

export interface Classifier {
  /** A `head` reads unit-length embeddings; a `finetune` reads the mean as it is. */
  learner: Learner;
  classes: string[];
  head: Head;
}

export interface Model {
  config: EncoderConfig;
  weights: EncoderWeights;
  tokenizer: Tokenizer;
  /** Texts are cut at this many tokens. */
  maxTokens: number;
  classifier?: Classifier;
  /** An export hands these on, so that Python finds a whole model. */
  carried: { files: ModelFiles; tensors: [string, NamedTensor][] };
}

export type TrainedModel = Model & { classifier: Classifier };

const LONGEST_TEXT = 512;
const SentenceConfig = v.object({ max_seq_length: v.nullish(v.number()) });

/** Not `classifier`: Python would load that onto BERT's pooler, and predict nonsense silently. */
function headLayout(config: EncoderConfig, outputs: number): Layout<keyof Head> {
  return denseLayout('head', ['winnow_head'], config.hidden_size, outputs);
}

function tokenLimit(config: EncoderConfig, files: ModelFiles): number {
  const name = 'sentence_bert_config.json';
  const published = files[name] && parseJson(name, files[name], SentenceConfig).max_seq_length;
  const wanted = config.winnow?.max_tokens ?? published ?? Infinity;
  return Math.min(wanted, mostTokens(config));
}

function mostTokens(config: EncoderConfig): number {
  const positions = config.max_position_embeddings - FAMILIES[config.model_type].firstPosition;
  return Math.min(positions, LONGEST_TEXT);
}

/** The same model, reading up to 512 tokens even if it was published for fewer. */
export function atFullLength(model: Model): Model {
  const maxTokens = mostTokens(model.config);
  return {
    ...model,
    maxTokens,
    tokenizer: new Tokenizer(model.carried.files['tokenizer.json']!, maxTokens),
  };
}

export function readModel(files: ModelFiles): Model {
  const required = (name: string): Uint8Array => {
    if (!files[name]) throw new Error(`The model has no ${name}.`);
    return files[name];
  };
  const config = parseConfig(required('config.json'));
  const lookup = readSafetensors(required('model.safetensors'));
  const maxTokens = tokenLimit(config, files);
  const { winnow } = config;
  return {
    config,
    weights: readWeights(config, lookup),
    tokenizer: new Tokenizer(required('tokenizer.json'), maxTokens),
    maxTokens,
    classifier: winnow && {
      learner: winnow.learner,
      classes: winnow.classes,
      head: readBlock(
        headLayout(config, winnow.multiple_choice ? 1 : winnow.classes.length),
        lookup,
      ),
    },
    carried: {
      files: {
        'tokenizer.json': files['tokenizer.json'],
        'tokenizer_config.json': files['tokenizer_config.json'],
      },
      tensors: ['pooler.dense.weight', 'pooler.dense.bias'].flatMap((name) => {
        const tensor = findTensor(lookup, name);
        return tensor ? [[name, tensor]] : [];
      }),
    },
  };
}

/** The checkpoint's pooler, if it has one. */
export function poolerOf({ config, carried }: Model): EncoderWeights['pooler'] {
  const tensors = new Map(carried.tensors);
  const layout = denseLayout('pooler', ['pooler.dense'], config.hidden_size, config.hidden_size);
  return tensors.size > 0 ? readBlock(layout, (name) => tensors.get(name)) : undefined;
}

export function readTrainedModel(files: ModelFiles): TrainedModel {
  const { classifier, ...model } = readModel(files);
  if (!classifier) {
    throw new Error('This model has no classes to predict. Use one that Winnow trained.');
  }
  return { ...model, classifier };
}

export function writeModel(model: TrainedModel): Record<string, Uint8Array> {
  const { learner, classes, head } = model.classifier;
  const kind = scoresOptions(head)
    ? { format: MODEL_FORMATS.multipleChoice, multiple_choice: true }
    : { format: MODEL_FORMATS.classes };
  const config = {
    ...model.config,
    architectures: [FAMILIES[model.config.model_type].architecture],
    id2label: { ...classes },
    label2id: Object.fromEntries(classes.map((name, index) => [name, index])),
    winnow: { ...kind, learner, classes, max_tokens: model.maxTokens },
  };
  const tensors = new Map([
    ...weightTensors(config, model.weights),
    ...model.carried.tensors,
    ...blockTensors(headLayout(config, head.headBias.length), head),
  ]);
  const files: Record<string, Uint8Array> = {
    'config.json': jsonBytes(config, 2),
    'model.safetensors': writeSafetensors(tensors),
  };
  for (const [name, bytes] of Object.entries(model.carried.files)) if (bytes) files[name] = bytes;
  return files;
}
