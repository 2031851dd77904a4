/** One optimiser step on an encoder and its head. The loop around it is in finetune.ts. */
import { sum } from '../compute/arrays';
import { Dense } from '../compute/dense';
import { crossEntropy } from '../compute/kernels/cross-entropy';
import { allocate, compute, scoped, upload } from '../compute/memory';
import { pack, PASS_TOKENS, planPasses, uploadIndices, type TokenIds } from '../compute/packing';
import { ParameterBlock } from '../compute/parameters';
import type { Random } from '../compute/random';
import { subspan, type Span } from '../compute/span';
import type { EncoderConfig } from '../models/config';
import { Encoder } from '../models/encoder';
import type { Head } from '../models/head';
import type { EncoderWeights } from '../models/weights';
import { Optimiser, type OptimiserSettings } from './optimiser';

export interface TrainerSettings extends OptimiserSettings {
  encoderRate: number;
  classifierRate: number;
}

export interface TrainerStart {
  config: EncoderConfig;
  weights: EncoderWeights;
  head: Head;
}

export interface Batch {
  sequences: readonly TokenIds[];
  labels: readonly number[];
  /** For multiple choice, how many sequences each row has. Its label is then a place among them. */
  options?: readonly number[];
  /** How much each row counts; 1 by default. */
  weights?: readonly number[];
}

/** Splits a batch into passes. In each, all rows have the same number of sequences. */
function passesOf({
  sequences,
  labels,
  options,
  weights,
}: Batch): Omit<Required<Batch>, 'options'>[] {
  let taken = 0;
  const rows = labels.map((label, row) => {
    const own = sequences.slice(taken, (taken += options?.[row] ?? 1));
    return {
      own,
      label,
      weight: weights?.[row] ?? 1,
      length: sum(own.map(({ length }) => length)),
    };
  });
  return [...new Set(options ?? [1])].flatMap((size) => {
    const alike = rows.filter(({ own }) => own.length === size);
    return planPasses(alike).map((pass) => ({
      sequences: pass.flatMap((at) => alike[at].own),
      labels: pass.map((at) => alike[at].label),
      weights: pass.map((at) => alike[at].weight),
    }));
  });
}

export class Trainer {
  readonly encoder: Encoder;
  readonly head: ParameterBlock<keyof Head>;
  private readonly optimiser: Optimiser;

  constructor(
    start: TrainerStart,
    settings: TrainerSettings,
    private readonly random: Random,
  ) {
    this.encoder = new Encoder(start.config, start.weights);
    this.head = new ParameterBlock(start.head);
    const groups = [
      { blocks: this.encoder.blocks, rate: settings.encoderRate },
      { blocks: [this.head], rate: settings.classifierRate },
    ];
    this.optimiser = new Optimiser(groups, settings);
  }

  /** Adds the gradient of the batch's mean loss, and writes each row's share to `losses`, from 1. */
  accumulate(batch: Batch, losses: Span): void {
    const head = new Dense(this.head, 'head');
    let firstLoss = 1;
    for (const { sequences, labels, weights } of passesOf(batch)) {
      const shares = new Float32Array(PASS_TOKENS);
      shares.set(weights.map((weight) => weight / batch.labels.length));
      scoped(() => {
        const pooled = this.encoder.trace(pack(sequences), this.random);
        const logits = head.forward(pooled.out, sequences.length);
        crossEntropy({
          logits,
          labels: uploadIndices(labels),
          weights: upload(shares),
          losses,
          firstLoss,
          rows: labels.length,
          classes: (head.outputs * sequences.length) / labels.length,
        });
        pooled.backward(head.backward(pooled.out, logits, sequences.length));
      });
      firstLoss += labels.length;
    }
  }

  /** Reads back once. Throws if the loss or the gradient is not finite. */
  async step(batch: Batch, rateFactor = 1): Promise<{ loss: number; gradientNorm: number }> {
    const rows = batch.labels.length;
    const report = await compute(() => {
      const normThenLosses = allocate(1 + Math.max(rows, PASS_TOKENS));
      this.accumulate(batch, normThenLosses);
      this.optimiser.step(rateFactor, normThenLosses);
      return subspan(normThenLosses, 0, 1 + rows);
    });
    const [gradientNorm, loss] = [report[0], sum(report.subarray(1))];
    if (!Number.isFinite(loss + gradientNorm)) {
      throw new Error('Training stopped because the loss was no longer a finite number.');
    }
    return { loss, gradientNorm };
  }

  dispose(): void {
    for (const part of [this.encoder, this.head, this.optimiser]) part.dispose();
  }
}
