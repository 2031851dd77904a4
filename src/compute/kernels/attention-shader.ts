/**
 * Attention in WGSL. A thread takes one token in one head, keeps that head's vectors in registers
 * and walks its own sequence with an online softmax, so no [tokens, tokens] matrix exists. The
 * backward pass recomputes each probability from the log-sum-exp that the forward pass saved.
 */
import { PASS_TOKENS, type Packed } from '../packing';
import { unroll, type Program } from '../shader';
import type { Span } from '../span';
import { DROPOUT_WGSL, type Dropout } from './dropout';

export interface AttentionArgs {
  /** [tokens, 3, heads, headSize]: each token's query, key and value. */
  qkv: Span;
  /** [tokens, heads, headSize]. Like `logSums`, written forward and read backward. */
  context: Span;
  /** [tokens, heads] */
  logSums: Span;
  batch: Packed;
  heads: number;
  headSize: number;
  dropout: Dropout;
  /** [heads, 2 * PASS_TOKENS]: added to a score, at PASS_TOKENS plus how far ahead its key is. */
  distanceBias?: Span;
}

export interface AttentionBackwardArgs extends Omit<AttentionArgs, 'distanceBias'> {
  contextGradient: Span;
  qkvGradient: Span;
}

/** Repeats a statement for each vector of a head, with its number in place of `#`. */
type Each = (statement: string) => string;

function program(
  name: string,
  { batch, heads, headSize, dropout }: AttentionArgs,
  { inputs, outputs }: Pick<Program, 'inputs' | 'outputs'>,
  body: (each: Each, inner: (left: string, right: string) => string) => string,
): Program {
  const lanes = headSize % 4 === 0 ? 4 : 1;
  const [type, parts] = [lanes === 4 ? 'vec4f' : 'f32', headSize / lanes];
  const numbered = (text: string, separator: string): string =>
    unroll(parts, (part) => text.replaceAll('#', String(part)), separator);
  const inner = (left: string, right: string): string =>
    `(${numbered(lanes === 4 ? `dot(${left}, ${right})` : `${left} * ${right}`, ' + ')})`;
  return {
    key: `${name} ${headSize}`,
    inputs: { ...inputs, starts: batch.starts, owners: batch.owners },
    outputs,
    elements: { qkv: type, context: type, contextGradient: type, qkvGradient: type },
    integers: { tokens: batch.tokens, heads, ...dropout },
    workgroups: [Math.ceil(batch.tokens / 32), heads],
    source: () => `${DROPOUT_WGSL}
      alias Part = ${type};
      const PARTS = ${parts}u;
      const SCALE = ${headSize ** -0.5};
      const QUERY = 0u; const KEY = 1u; const VALUE = 2u;
      var<private> head: u32;
      fn slot(token: u32, role: u32) -> u32 { return ((token * 3u + role) * u.heads + head) * PARTS; }
      fn cell(token: u32) -> u32 { return token * u.heads + head; }
      fn kept(query: u32, key: u32) -> f32 { return dropoutFactor(cell(query) * ${PASS_TOKENS}u + key); }
      @compute @workgroup_size(32)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        let token = id.x;
        head = id.y;
        if (token >= u.tokens) { return; }
        let first = starts[owners[token]];
        let end = starts[owners[token] + 1u];
        let own = cell(token) * PARTS;
        ${body((statement) => numbered(statement, '\n'), inner)}
      }`,
  };
}

export function forwardProgram(args: AttentionArgs): Program {
  const { qkv, context, logSums, distanceBias } = args;
  const bias = `+ distanceBias[(2u * head + 1u) * ${PASS_TOKENS}u + other - token]`;
  return program(
    'attention',
    args,
    { inputs: { qkv, distanceBias }, outputs: { context, logSums } },
    (each, inner) => `
      ${each('let query# = qkv[slot(token, QUERY) + #] * SCALE; var sum# = Part();')}
      var peak = -1e30;
      var total = 0.0;
      for (var other = first; other < end; other++) {
        let key = slot(other, KEY);
        let value = slot(other, VALUE);
        let score = ${inner('query#', 'qkv[key + #]')} ${distanceBias ? bias : ''};
        let higher = max(peak, score);
        let shrink = exp(max(peak - higher, -100.0));
        let weight = exp(score - higher);
        peak = higher;
        total = total * shrink + weight;
        let share = weight * kept(token, other);
        ${each('sum# = sum# * shrink + share * qkv[value + #];')}
      }
      ${each('context[own + #] = sum# / total;')}
      logSums[cell(token)] = peak + log(total);`,
  );
}

/** The queries' gradient, then the keys' and values'. The first leaves `expected` for the second. */
export function backwardPrograms(args: AttentionBackwardArgs, expected: Span): Program[] {
  const { qkv, context, logSums, contextGradient, qkvGradient } = args;
  const queries = program(
    'attentionQueries',
    args,
    { inputs: { qkv, context, logSums, contextGradient }, outputs: { qkvGradient, expected } },
    (each, inner) => `
      ${each('let query# = qkv[slot(token, QUERY) + #] * SCALE; var sum# = Part();')}
      ${each('let upstream# = contextGradient[own + #];')}
      let mean = ${inner('upstream#', 'context[own + #]')};
      let logSum = logSums[cell(token)];
      for (var other = first; other < end; other++) {
        let value = slot(other, VALUE);
        ${each('let key# = qkv[slot(other, KEY) + #];')}
        let probability = exp(${inner('query#', 'key#')} - logSum);
        let pull = ${inner('upstream#', 'qkv[value + #]')} * kept(token, other);
        let scoreGradient = probability * (pull - mean);
        ${each('sum# += scoreGradient * key#;')}
      }
      expected[cell(token)] = mean;
      ${each('qkvGradient[slot(token, QUERY) + #] = sum# * SCALE;')}`,
  );
  const keys = program(
    'attentionKeys',
    args,
    { inputs: { qkv, logSums, contextGradient, expected }, outputs: { qkvGradient } },
    (each, inner) => `
      ${each('let key# = qkv[slot(token, KEY) + #] * SCALE; var keySum# = Part();')}
      ${each('let value# = qkv[slot(token, VALUE) + #]; var valueSum# = Part();')}
      for (var other = first; other < end; other++) {
        let upstream = cell(other) * PARTS;
        ${each('let query# = qkv[slot(other, QUERY) + #];')}
        ${each('let upstream# = contextGradient[upstream + #];')}
        let probability = exp(${inner('query#', 'key#')} - logSums[cell(other)]);
        let factor = kept(other, token);
        let pull = ${inner('upstream#', 'value#')} * factor;
        let scoreGradient = probability * (pull - expected[cell(other)]);
        ${each('keySum# += scoreGradient * query#; valueSum# += probability * factor * upstream#;')}
      }
      ${each('qkvGradient[slot(token, KEY) + #] = keySum# * SCALE;')}
      ${each('qkvGradient[slot(token, VALUE) + #] = valueSum#;')}`,
  );
  return [queries, keys];
}
