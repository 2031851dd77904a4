/**
 * BERT or MPNet over packed tokens. Each part's forward pass returns its own backward pass, so the two
 * stand side by side. They are written out, not taped, which lets a residual's gradient and
 * GELU's slope ride on a matmul, and lets gradients land straight in the parameter blocks.
 */
import { Dense, type DenseNames } from '../compute/dense';
import { addNorm, addNormBackward } from '../compute/kernels/add-norm';
import { attention, attentionBackward } from '../compute/kernels/attention';
import { addColumnSums } from '../compute/kernels/column-sum';
import { applyDropout, dropoutAt, NO_DROPOUT, type Dropout } from '../compute/kernels/dropout';
import { addTableGradient, lookUpTokens } from '../compute/kernels/embedding';
import { meanPool, meanPoolBackward } from '../compute/kernels/mean-pool';
import { tanh, tanhBackward } from '../compute/kernels/tanh';
import { allocate, lasting, release, scoped, upload } from '../compute/memory';
import { PASS_TOKENS, type Packed } from '../compute/packing';
import { ParameterBlock } from '../compute/parameters';
import type { Random } from '../compute/random';
import type { Span } from '../compute/span';
import type { EncoderConfig } from './config';
import { biasByDistance, FAMILIES } from './family';
import type { EmbeddingName, EncoderWeights, LayerName, NormNames } from './weights';

interface Traced {
  out: Span;
  /** Takes the gradient of `out`. A layer leaves the gradient of its input in the same span. */
  backward: (gradient: Span) => void;
}

interface Pass {
  config: EncoderConfig;
  batch: Packed;
  /** Where there is dropout, it seeds that. */
  random?: Random;
  distanceBias?: Span;
}

const activations = (width: number): Span => allocate(PASS_TOKENS * width);

function drawDropout({ random }: Pass, rate: number): Dropout {
  return random ? dropoutAt(rate, random.uint32()) : NO_DROPOUT;
}

function normalise<Name extends string>(
  { config, batch }: Pass,
  block: Pick<ParameterBlock<NormNames<Name>>, 'value' | 'gradient'>,
  name: Name,
  { x, residual, dropout }: { x: Span; residual?: Span; dropout: Dropout },
): { out: Span; backward: (gradient: Span, xGradient?: Span) => void } {
  const shape = { rows: batch.tokens, columns: config.hidden_size };
  const [scale, shift] = [block.value(`${name}Scale`), block.value(`${name}Shift`)];
  const shared = { ...shape, scale, dropout, inverseDeviations: activations(1) };
  const out = activations(config.hidden_size);
  addNorm({ ...shared, x, residual, shift, out, epsilon: config.layer_norm_eps });
  return {
    out,
    backward(gradient, xGradient) {
      addColumnSums({
        ...shape,
        values: gradient,
        weights: x,
        out: block.gradient(`${name}Scale`),
      });
      addColumnSums({ ...shape, values: gradient, out: block.gradient(`${name}Shift`) });
      addNormBackward({ ...shared, standardised: x, gradient, xGradient });
    },
  };
}

function embed(pass: Pass, block: ParameterBlock<EmbeddingName>): Traced {
  const { batch, config } = pass;
  const hidden = config.hidden_size;
  const x = activations(hidden);
  const { firstPosition } = FAMILIES[config.model_type];
  const positions = batch.positions.map((position) => firstPosition + position);
  const types = batch.types.map((type) => Math.min(type, config.type_vocab_size - 1));
  lookUpTokens({
    wordTable: block.value('wordWeight'),
    positionTable: block.value('positionWeight'),
    typeTable: block.value('typeWeight'),
    out: x,
    batch: { ...batch, positions, types },
    hidden,
  });
  const norm = normalise(pass, block, 'input', { x, dropout: NO_DROPOUT });
  const mask = {
    count: batch.tokens * hidden,
    dropout: drawDropout(pass, config.hidden_dropout_prob),
  };
  if (pass.random) applyDropout({ ...mask, values: norm.out });
  return {
    out: norm.out,
    backward(gradient) {
      applyDropout({ ...mask, values: gradient });
      norm.backward(gradient);
      const scatter = (name: EmbeddingName, tableRows: readonly number[]): void =>
        addTableGradient({ gradient, tableRows, tableGradient: block.gradient(name), hidden });
      scatter('wordWeight', batch.ids);
      scatter('positionWeight', positions);
      scatter('typeWeight', types);
    },
  };
}

function attend(pass: Pass, block: ParameterBlock<LayerName>, input: Span): Traced {
  const { batch, config } = pass;
  const { hidden_size: hidden, num_attention_heads: heads } = config;
  const [qkv, project] = [new Dense(block, 'qkv'), new Dense(block, 'project')];
  const saved = {
    qkv: qkv.forward(input, batch.tokens),
    context: activations(hidden),
    logSums: activations(heads),
    batch,
    heads,
    headSize: hidden / heads,
    dropout: drawDropout(pass, config.attention_probs_dropout_prob),
  };
  attention({ ...saved, distanceBias: pass.distanceBias });
  const norm = normalise(pass, block, 'attention', {
    x: project.forward(saved.context, batch.tokens),
    residual: input,
    dropout: drawDropout(pass, config.hidden_dropout_prob),
  });
  return {
    out: norm.out,
    backward(gradient) {
      const [branchGradient, qkvGradient] = [activations(hidden), activations(3 * hidden)];
      norm.backward(gradient, branchGradient);
      const contextGradient = project.backward(saved.context, branchGradient, batch.tokens);
      attentionBackward({ ...saved, contextGradient, qkvGradient });
      qkv.backward(input, qkvGradient, batch.tokens, { out: gradient, accumulate: true });
    },
  };
}

function feedForward(pass: Pass, block: ParameterBlock<LayerName>, input: Span): Traced {
  const { batch, config } = pass;
  const [expand, contract] = [new Dense(block, 'expand'), new Dense(block, 'contract')];
  const preActivation = pass.random && activations(config.intermediate_size);
  const expanded = expand.forward(input, batch.tokens, { activation: 'gelu', preActivation });
  const norm = normalise(pass, block, 'output', {
    x: contract.forward(expanded, batch.tokens),
    residual: input,
    dropout: drawDropout(pass, config.hidden_dropout_prob),
  });
  return {
    out: norm.out,
    backward(gradient) {
      const branchGradient = activations(config.hidden_size);
      norm.backward(gradient, branchGradient);
      const expandedGradient = contract.backward(expanded, branchGradient, batch.tokens, {
        activation: 'gelu',
        slopeAt: preActivation,
      });
      expand.backward(input, expandedGradient, batch.tokens, { out: gradient, accumulate: true });
    },
  };
}

type Pooler = ParameterBlock<DenseNames<'pooler'>>;

/** Its backward pass takes the gradient of `out`, and returns that of `states`. */
function pool(
  pass: Pass,
  block: Pooler | undefined,
  states: Span,
): { out: Span; backward: (gradient: Span) => Span } {
  const { batch, config } = pass;
  const shape = { batch, hidden: config.hidden_size, most: block && 1 };
  const pooled = activations(shape.hidden);
  meanPool({ ...shape, states, pooled });
  const spread = (gradient: Span): Span => {
    const result = activations(shape.hidden);
    meanPoolBackward({ ...shape, states: result, pooled: gradient });
    return result;
  };
  if (!block) return { out: pooled, backward: spread };

  const [dense, count] = [new Dense(block, 'pooler'), batch.sequences * shape.hidden];
  const dropout = drawDropout(pass, config.hidden_dropout_prob);
  const squashed = (): Span => {
    const values = dense.forward(pooled, batch.sequences);
    tanh({ values, count });
    return values;
  };
  const out = squashed();
  applyDropout({ values: out, count, dropout });
  return {
    out,
    backward(gradient) {
      applyDropout({ values: gradient, count, dropout });
      tanhBackward({ results: squashed(), gradient, count });
      return spread(dense.backward(pooled, gradient, batch.sequences));
    },
  };
}

export class Encoder {
  private readonly embeddings: ParameterBlock<EmbeddingName>;
  private readonly layers: ParameterBlock<LayerName>[];
  private readonly pooler: Pooler | undefined;
  private readonly distanceBias: Span | undefined;

  constructor(
    readonly config: EncoderConfig,
    weights: EncoderWeights,
  ) {
    this.embeddings = new ParameterBlock(weights.embeddings);
    this.layers = weights.layers.map((layer) => new ParameterBlock(layer));
    this.pooler = weights.pooler && new ParameterBlock(weights.pooler);
    this.distanceBias =
      weights.distances &&
      lasting(upload(biasByDistance(weights.distances.buckets, config.num_attention_heads)));
  }

  get blocks(): ParameterBlock[] {
    return [this.embeddings, ...this.layers, ...(this.pooler ? [this.pooler] : [])];
  }

  /** [sequences, hidden] features, holding one layer at a time. `random` turns dropout on. */
  encode(batch: Packed, random?: Random): Span {
    const pass = { config: this.config, batch, random, distanceBias: this.distanceBias };
    let states = scoped(() => embed(pass, this.embeddings).out);
    for (const layer of this.layers) {
      const input = states;
      states = scoped(() => feedForward(pass, layer, attend(pass, layer, input).out).out);
      release(input);
    }
    return pool(pass, this.pooler, states).out;
  }

  /** As `encode`, with dropout and a backward pass. Both belong in one `scoped`. Not for MPNet. */
  trace(batch: Packed, random: Random): Traced {
    const pass = { config: this.config, batch, random };
    const parts = [embed(pass, this.embeddings)];
    const states = (): Span => parts[parts.length - 1].out;
    for (const layer of this.layers) {
      parts.push(attend(pass, layer, states()));
      parts.push(feedForward(pass, layer, states()));
    }
    const pooled = pool(pass, this.pooler, states());
    return {
      out: pooled.out,
      backward(pooledGradient) {
        const gradient = pooled.backward(pooledGradient);
        for (const part of parts.toReversed()) scoped(() => part.backward(gradient));
      },
    };
  }

  async download(part: 'values' | 'gradients' = 'values'): Promise<EncoderWeights> {
    const layers = [];
    for (const layer of this.layers) layers.push(await layer.download(part));
    const pooler = this.pooler && { pooler: await this.pooler.download(part) };
    return { embeddings: await this.embeddings.download(part), layers, ...pooler };
  }

  dispose(): void {
    for (const block of this.blocks) block.dispose();
    release(this.distanceBias);
  }
}
