/** A model as it lies on the host, read from and written to a folder's worth of files. */
import * as v from 'valibot';
import { MODEL_FORMAT, parseConfig, type BertConfig, type Learner } from './config';
import type { Head } from './head';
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
  config: BertConfig;
  weights: EncoderWeights;
  tokenizer: Tokenizer;
  /** Texts are cut at this many tokens. */
  maxTokens: number;
  classifier?: Classifier;
  /** Unused here, but an export hands them on so that Python finds a whole model. */
  carried: { files: ModelFiles; tensors: [string, NamedTensor][] };
}

export type TrainedModel = Model & { classifier: Classifier };

const LONGEST_TEXT = 512;
const SentenceConfig = v.object({ max_seq_length: v.nullish(v.number()) });

/** Not `classifier`: Python would load that onto BERT's pooler, and predict nonsense silently. */
function headLayout(config: BertConfig, classes: string[]): Layout<keyof Head> {
  return denseLayout('head', ['winnow_head'], config.hidden_size, classes.length);
}

function tokenLimit(config: BertConfig, files: ModelFiles): number {
  const name = 'sentence_bert_config.json';
  const published = files[name] && parseJson(name, files[name], SentenceConfig).max_seq_length;
  const wanted = config.winnow?.max_tokens ?? published ?? Infinity;
  return Math.min(wanted, config.max_position_embeddings, LONGEST_TEXT);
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
      head: readBlock(headLayout(config, winnow.classes), lookup),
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

export function readTrainedModel(files: ModelFiles): TrainedModel {
  const { classifier, ...model } = readModel(files);
  if (!classifier) {
    throw new Error('This model has no classes to predict. Use one that Winnow trained.');
  }
  return { ...model, classifier };
}

export function writeModel(model: TrainedModel): Record<string, Uint8Array> {
  const { learner, classes, head } = model.classifier;
  const config = {
    ...model.config,
    architectures: ['BertModel'],
    id2label: { ...classes },
    label2id: Object.fromEntries(classes.map((name, index) => [name, index])),
    winnow: { format: MODEL_FORMAT, learner, classes, max_tokens: model.maxTokens },
  };
  const tensors = new Map([
    ...weightTensors(config, model.weights),
    ...model.carried.tensors,
    ...blockTensors(headLayout(config, classes), head),
  ]);
  const files: Record<string, Uint8Array> = {
    'config.json': jsonBytes(config, 2),
    'model.safetensors': writeSafetensors(tensors),
  };
  for (const [name, bytes] of Object.entries(model.carried.files)) if (bytes) files[name] = bytes;
  return files;
}
