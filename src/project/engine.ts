/** Everything that the app asks of the encoder. One lives in a worker, for one project. */
import { range, type Matrix } from '../compute/arrays';
import {
  startBackend,
  type BackendChoice,
  type BackendInfo,
  type ComputeHost,
} from '../compute/backend';
import type { Job, Progress } from '../compute/job';
import { Random } from '../compute/random';
import { isQuestion, stemOf, type Item } from '../data/item';
import { likeliest, score, type Prediction } from '../evaluation/metrics';
import { compare, comparisonKey, type Comparison } from '../experiments/compare';
import { estimate } from '../experiments/estimate';
import type { Point } from '../experiments/plan';
import { readTrainedModel, writeModel } from '../models/model';
import { fetchModel, type ModelSource } from '../models/source';
import type { EmbeddedRows } from '../selection/ranker';
import { dealFolds } from '../training/cross-validation';
import type { EmbeddingStore } from '../training/embedder';
import { pickTexts, type LabelledTexts } from '../training/examples';
import { modelFeatures, predict } from '../training/features';
import { loadBase, TRAIN, type Base, type Trained } from '../training/learners';
import type { Valuation } from '../valuation/method';
import { valueTexts } from '../valuation/methods';
import { fromBlobs, toBlobs } from './blobs';
import type { ComparisonRecord, ComparisonSettings, FinetunedRecord } from './records';

export interface EngineHost {
  compute: ComputeHost;
  modelId(site: string): Promise<string>;
  model(site: string, id: string): ModelSource;
  embeddings(project: string): EmbeddingStore;
}

export interface Lesson {
  examples: LabelledTexts;
  /** The project's other rows. */
  unlabelled: Item[];
  classes: string[];
  seed: number;
}

export type ComparisonRequest = Omit<ComparisonSettings, 'testFile'> &
  Pick<Comparison, 'pool' | 'test' | 'classes'>;

/** Every long call starts with a number to cancel it by, and where to send its progress. */
export type Ticket = [id: number, onProgress: (progress: Progress) => void];

/** A fifth of each class, but never a class's first row. */
function rowsToHoldBack(labels: number[], random: Random): Set<number> {
  const folds = dealFolds(labels, random);
  return new Set(
    range(labels.length).filter((row) => !folds[row] && labels.indexOf(labels[row]) < row),
  );
}

export class Engine {
  private base!: Base;
  private open!: (id: string, job: Job) => Promise<Base>;
  private readonly others = new Map<string, Base>();
  private readonly running = new Map<number, AbortController>();

  constructor(private readonly host: EngineHost) {}

  start(choice: BackendChoice): Promise<BackendInfo> {
    return startBackend(this.host.compute, choice);
  }

  /** Call it once, after `start` and before the rest. */
  load(
    site: string,
    project: string,
    ...ticket: Ticket
  ): Promise<{ id: string; maxTokens: number }> {
    this.open = async (id, job) =>
      loadBase(await fetchModel(this.host.model(site, id), job), this.host.embeddings(project));
    return this.run(ticket, async (job) => {
      const id = await this.host.modelId(site);
      this.base = await this.open(id, job);
      return { id, maxTokens: this.base.model.maxTokens };
    });
  }

  embed(
    texts: Item[],
    onRows: (first: number, rows: EmbeddedRows) => unknown,
    ...ticket: Ticket
  ): Promise<void> {
    return this.run(ticket, async (job) => {
      let first = 0;
      const { embedder } = this.base;
      for await (const features of embedder.stream(texts, job)) {
        const stems = texts.slice(first, first + features.rows).map(stemOf);
        const embeddings = isQuestion(texts[0]) ? await embedder.embed(stems) : features;
        await onRows(first, { features, embeddings });
        first += features.rows;
      }
    });
  }

  /** Without an id, with the site's own model. */
  embedWith(id: string | undefined, texts: Item[], ...ticket: Ticket): Promise<Matrix> {
    return this.run(ticket, async (job) => {
      const { embedder } = await this.baseFor(id, job);
      return embedder.embed(texts, job).finally(() => embedder.rest());
    });
  }

  finetunedFeatures(
    files: Record<string, Blob>,
    texts: Item[],
    ...ticket: Ticket
  ): Promise<Matrix> {
    return this.run(ticket, async (job) =>
      modelFeatures(readTrainedModel(await fromBlobs(files)), texts, job),
    );
  }

  /** Says how long a comparison will take, given what an earlier one may have finished of it. */
  forecast(
    request: ComparisonRequest,
    earlier: ComparisonRecord | undefined,
    ...ticket: Ticket
  ): Promise<{ key: string; points: Point[]; seconds: number }> {
    return this.run(ticket, async (job) => {
      const comparison = await this.comparisonFor(request, job);
      const key = await comparisonKey(comparison);
      const points = earlier?.key === key ? earlier.points : [];
      return { key, points, seconds: await estimate(comparison, points, job) };
    });
  }

  compare(
    request: ComparisonRequest,
    saved: Point[],
    onPoints: (points: Point[]) => Promise<void>,
    ...ticket: Ticket
  ): Promise<unknown> {
    return this.run(ticket, async (job) =>
      compare(await this.comparisonFor(request, job), { saved, onPoints }, job),
    );
  }

  finetune(
    { examples, unlabelled, classes, seed }: Lesson,
    { holdBack, epochs }: { holdBack: boolean; epochs?: number },
    ...ticket: Ticket
  ): Promise<FinetunedRecord> {
    return this.run(ticket, async (job) => {
      const random = new Random(seed);
      const held = holdBack ? rowsToHoldBack(examples.labels, random) : new Set<number>();
      const train = pickTexts(
        examples,
        range(examples.labels.length).filter((row) => !held.has(row)),
      );
      const test = pickTexts(examples, [...held]);
      const losses: number[] = [];
      const onProgress = (progress: Progress): void => {
        if (progress.loss !== undefined) losses.push(progress.loss);
        job.onProgress?.(progress);
      };

      const settings = { classes, random, epochs, unlabelled };
      const finetuned = await TRAIN.finetune(this.base, train, settings, { ...job, onProgress });
      let comparison = null;
      if (held.size > 0) {
        const head = await TRAIN.head(this.base, train, settings, job);
        comparison = {
          head: score(await head.predict(test.texts, job), test.labels),
          finetune: score(await finetuned.predict(test.texts, job), test.labels),
        };
      }
      return {
        files: toBlobs(writeModel(finetuned.model)),
        classes,
        trainedRows: train.labels.length,
        losses,
        comparison,
      };
    });
  }

  headFiles(lesson: Lesson, ...ticket: Ticket): Promise<Record<string, Blob>> {
    return this.run(ticket, async (job) => {
      const { model } = await this.trainHead(lesson, job);
      return toBlobs(writeModel(model));
    });
  }

  predictWithHead(lesson: Lesson, texts: Item[], ...ticket: Ticket): Promise<Prediction[]> {
    return this.run(ticket, async (job) => {
      const head = await this.trainHead(lesson, job);
      return likeliest(await head.predict(texts, job));
    });
  }

  predictWithModel(
    files: Record<string, Blob>,
    texts: Item[],
    ...ticket: Ticket
  ): Promise<Prediction[]> {
    return this.run(ticket, async (job) => {
      const model = readTrainedModel(await fromBlobs(files));
      return likeliest(await predict(model, texts, job));
    });
  }

  value(
    { examples, classes, seed }: Lesson,
    trusted: LabelledTexts,
    ...ticket: Ticket
  ): Promise<Valuation> {
    return this.run(ticket, (job) =>
      valueTexts('dvrl', this.base.embedder, { train: examples, trusted, classes, seed }, job),
    );
  }

  cancel(id: number): void {
    this.running.get(id)?.abort();
  }

  private async baseFor(id: string | undefined, job: Job): Promise<Base> {
    if (id === undefined) return this.base;
    if (!this.others.has(id)) this.others.set(id, await this.open(id, job));
    return this.others.get(id)!;
  }

  private async comparisonFor(
    { model, clusterModel, ...rest }: ComparisonRequest,
    job: Job,
  ): Promise<Comparison> {
    const texts = rest.pool.texts.map(stemOf);
    const clustering = clusterModel
      ? { base: await this.baseFor(clusterModel, job), texts }
      : undefined;
    return { ...rest, base: await this.baseFor(model, job), clustering };
  }

  private trainHead({ examples, seed, ...settings }: Lesson, job: Job): Promise<Trained> {
    return TRAIN.head(this.base, examples, { ...settings, random: new Random(seed) }, job);
  }

  private async run<T>([id, onProgress]: Ticket, work: (job: Job) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    this.running.set(id, controller);
    try {
      return await work({ signal: controller.signal, onProgress });
    } finally {
      this.running.delete(id);
    }
  }
}
