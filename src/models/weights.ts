/**
 * Between a checkpoint's tensors and the encoder's weights, both ways from one table. PyTorch
 * keeps a linear weight as [outputs, inputs]; the encoder keeps [inputs, outputs], with query,
 * key and value side by side.
 */
import { range, transposed } from '../compute/arrays';
import type { DenseNames } from '../compute/dense';
import type { EncoderConfig } from './config';
import { DISTANCE_BUCKETS, FAMILIES, FAMILY_NAMES } from './family';
import type { NamedTensor, TensorLookup } from './safetensors';

export type NormNames<Name extends string> = `${Name}Scale` | `${Name}Shift`;
export type EmbeddingName = 'wordWeight' | 'positionWeight' | 'typeWeight' | NormNames<'input'>;
export type LayerName =
  DenseNames<'qkv' | 'project' | 'expand' | 'contract'> | NormNames<'attention' | 'output'>;

export interface EncoderWeights {
  embeddings: Record<EmbeddingName, Float32Array>;
  layers: Record<LayerName, Float32Array>[];
  /** MPNet's [buckets, heads] attention bias. */
  distances?: Record<'buckets', Float32Array>;
  /** With it, a text's features are its first token's state through this layer, and not the mean. */
  pooler?: Record<DenseNames<'pooler'>, Float32Array>;
}

/** Tensors of one shape that, stacked and perhaps transposed, make one parameter. None make zeros. */
interface Source {
  names: string[];
  shape: number[];
  transpose?: boolean;
}

export type Layout<Name extends string> = Record<Name, Source>;

export function denseLayout<Name extends string>(
  name: Name,
  modules: string[],
  inputs: number,
  outputs: number,
): Layout<DenseNames<Name>> {
  const named = (kind: string): string[] => modules.map((module) => `${module}.${kind}`);
  return {
    [`${name}Weight`]: { names: named('weight'), shape: [outputs, inputs], transpose: true },
    [`${name}Bias`]: { names: named('bias'), shape: [outputs] },
  } as unknown as Layout<DenseNames<Name>>;
}

function normLayout<Name extends string>(
  name: Name,
  module: string,
  hidden: number,
): Layout<NormNames<Name>> {
  return {
    [`${name}Scale`]: { names: [`${module}.LayerNorm.weight`], shape: [hidden] },
    [`${name}Shift`]: { names: [`${module}.LayerNorm.bias`], shape: [hidden] },
  } as unknown as Layout<NormNames<Name>>;
}

function embeddingLayout(config: EncoderConfig): Layout<EmbeddingName> {
  const table = (name: string, rows: number): Source => ({
    names: [`embeddings.${name}_embeddings.weight`],
    shape: [rows, config.hidden_size],
  });
  const types = table('token_type', config.type_vocab_size);
  return {
    wordWeight: table('word', config.vocab_size),
    positionWeight: table('position', config.max_position_embeddings),
    typeWeight: FAMILIES[config.model_type].tokenTypes ? types : { ...types, names: [] },
    ...normLayout('input', 'embeddings', config.hidden_size),
  };
}

function layerLayout(config: EncoderConfig, layer: number): Layout<LayerName> {
  const { hidden_size: hidden, intermediate_size: intermediate } = config;
  const base = `encoder.layer.${layer}`;
  const { attention } = FAMILIES[config.model_type];
  const roles = attention.roles.map((role) => `${base}.${role}`);
  return {
    ...denseLayout('qkv', roles, hidden, hidden),
    ...denseLayout('project', [`${base}.${attention.project}`], hidden, hidden),
    ...normLayout('attention', `${base}.${attention.norm}`, hidden),
    ...denseLayout('expand', [`${base}.intermediate.dense`], hidden, intermediate),
    ...denseLayout('contract', [`${base}.output.dense`], intermediate, hidden),
    ...normLayout('output', `${base}.output`, hidden),
  };
}

function distanceLayout(config: EncoderConfig): Layout<'buckets'> | undefined {
  const name = FAMILIES[config.model_type].distanceBias;
  const shape = [DISTANCE_BUCKETS, config.num_attention_heads];
  return name ? { buckets: { names: [name], shape } } : undefined;
}

/** Checkpoints differ in a prefix such as `bert.`, and old ones call a norm's weights gamma and beta. */
export function findTensor(lookup: TensorLookup, name: string): NamedTensor | undefined {
  const old = name.replace('Norm.weight', 'Norm.gamma').replace('Norm.bias', 'Norm.beta');
  for (const prefix of ['', ...FAMILY_NAMES.map((family) => `${family}.`)]) {
    const tensor = lookup(prefix + name) ?? lookup(prefix + old);
    if (tensor) return tensor;
  }
  return undefined;
}

export function readBlock<Name extends string>(
  layout: Layout<Name>,
  lookup: TensorLookup,
): Record<Name, Float32Array> {
  const readSource = ({ names, shape, transpose }: Source): Float32Array => {
    const size = shape.reduce((product, side) => product * side);
    const stacked = new Float32Array(Math.max(names.length, 1) * size);
    names.forEach((name, at) => {
      const tensor = findTensor(lookup, name);
      if (!tensor) throw new Error(`model.safetensors has no tensor named ${name}.`);
      if (tensor.shape.join() !== shape.join()) {
        const sizes = `[${tensor.shape.join(', ')}], but config.json implies [${shape.join(', ')}]`;
        throw new Error(`The tensor ${name} has the shape ${sizes}.`);
      }
      stacked.set(tensor.data, at * size);
    });
    return transpose ? transposed(stacked, names.length * shape[0], shape[1]) : stacked;
  };
  const entries = Object.entries<Source>(layout).map(([name, from]) => [name, readSource(from)]);
  return Object.fromEntries(entries) as Record<Name, Float32Array>;
}

export function blockTensors<Name extends string>(
  layout: Layout<Name>,
  values: Record<Name, Float32Array>,
): [string, NamedTensor][] {
  return (Object.keys(layout) as Name[]).flatMap((key) => {
    const { names, shape, transpose } = layout[key];
    const value = values[key];
    const stacked = transpose ? transposed(value, shape[1], names.length * shape[0]) : value;
    const size = stacked.length / names.length;
    return names.map((name, at): [string, NamedTensor] => [
      name,
      { shape, data: stacked.subarray(at * size, (at + 1) * size) },
    ]);
  });
}

export function readWeights(config: EncoderConfig, lookup: TensorLookup): EncoderWeights {
  const distances = distanceLayout(config);
  return {
    ...(distances && { distances: readBlock(distances, lookup) }),
    embeddings: readBlock(embeddingLayout(config), lookup),
    layers: range(config.num_hidden_layers).map((at) => readBlock(layerLayout(config, at), lookup)),
  };
}

export function weightTensors(
  config: EncoderConfig,
  weights: EncoderWeights,
): [string, NamedTensor][] {
  const distances = distanceLayout(config);
  return [
    ...(distances && weights.distances ? blockTensors(distances, weights.distances) : []),
    ...blockTensors(embeddingLayout(config), weights.embeddings),
    ...weights.layers.flatMap((layer, at) => blockTensors(layerLayout(config, at), layer)),
  ];
}
