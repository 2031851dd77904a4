/** Unit-length sentence embeddings, each computed once and kept wherever the host keeps things. */
import { chunks, rowOf, zeroMatrix, type Matrix } from '../compute/arrays';
import { checkpoint, type Job } from '../compute/job';
import { Encoder } from '../models/encoder';
import type { Model } from '../models/model';
import { sha256 } from '../models/source';
import type { LabelledEmbeddings, LabelledTexts } from './examples';
import { pooledFeatures, scaleToUnitLength } from './features';

/** A key is a digest of the model and of the texts, so an entry can never be stale. */
export interface EmbeddingStore {
  get(key: string): Promise<Float32Array | undefined>;
  put(key: string, values: Float32Array): Promise<void>;
}

const TEXTS_PER_ENTRY = 32;

export class Embedder {
  private encoder: Encoder | undefined;
  private readonly known = new Map<string, Float32Array>();

  constructor(
    private readonly model: Model,
    private readonly fingerprint: string,
    private readonly store: EmbeddingStore,
  ) {}

  /** Yields the embeddings of `texts` in order, a few at a time. */
  async *stream(texts: readonly string[], job: Job = {}): AsyncGenerator<Matrix> {
    let done = 0;
    const pause = (): Promise<void> =>
      checkpoint(job, { stage: 'Reading the texts', done, total: texts.length });
    for (const group of chunks(texts, TEXTS_PER_ENTRY)) {
      yield await this.embedGroup(group, pause);
      done += group.length;
      job.signal?.throwIfAborted();
    }
    await pause();
  }

  async embed(texts: readonly string[], job: Job = {}): Promise<Matrix> {
    const all = zeroMatrix(texts.length, this.model.config.hidden_size);
    let filled = 0;
    for await (const { data } of this.stream(texts, job)) {
      all.data.set(data, filled);
      filled += data.length;
    }
    return all;
  }

  async embedLabelled({ texts, labels }: LabelledTexts, job: Job): Promise<LabelledEmbeddings> {
    return { embeddings: await this.embed(texts, job), labels };
  }

  private async embedGroup(texts: string[], pause: () => Promise<void>): Promise<Matrix> {
    const result = zeroMatrix(texts.length, this.model.config.hidden_size);
    const missing = [...new Set(texts)].filter((text) => !this.known.has(text));
    const key = await sha256(JSON.stringify([this.fingerprint, texts]));
    const stored = missing.length > 0 ? await this.store.get(key) : undefined;
    if (stored?.length === result.data.length) {
      result.data = stored;
      this.remember(texts, result);
      return result;
    }
    if (missing.length > 0) {
      this.encoder ??= new Encoder(this.model.config, this.model.weights);
      const features = await pooledFeatures(this.encoder, this.model.tokenizer, missing, pause);
      this.remember(missing, scaleToUnitLength(features));
    }
    texts.forEach((text, row) => rowOf(result, row).set(this.known.get(text)!));
    // The store only saves time: if it is full, the work goes on without it.
    if (missing.length > 0) await this.store.put(key, result.data).catch(() => undefined);
    return result;
  }

  private remember(texts: string[], embeddings: Matrix): void {
    texts.forEach((text, row) => this.known.set(text, rowOf(embeddings, row)));
  }
}
