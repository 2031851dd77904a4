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
import { likeliest, score, type Prediction } from '../evaluation/metrics';
import { readTrainedModel, writeModel } from '../models/model';
import { fetchModel, type ModelSource } from '../models/source';
import { dealFolds } from '../training/cross-validation';
import type { EmbeddingStore } from '../training/embedder';
import { pickTexts, type LabelledTexts } from '../training/examples';
import { predict } from '../training/features';
import { loadBase, TRAIN, type Base, type Trained } from '../training/learners';
import type { Valuation } from '../valuation/method';
import { valueTexts } from '../valuation/methods';
import { fromBlobs, toBlobs } from './blobs';
import type { FinetunedRecord } from './records';

export interface EngineHost {
  compute: ComputeHost;
  model(site: string): Promise<ModelSource>;
  embeddings(project: string): EmbeddingStore;
}

export interface Lesson {
  examples: LabelledTexts;
  classes: string[];
  seed: number;
}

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
  private readonly running = new Map<number, AbortController>();

  constructor(private readonly host: EngineHost) {}

  start(choice: BackendChoice): Promise<BackendInfo> {
    return startBackend(this.host.compute, choice);
  }

  /** Call it once, after `start` and before the rest. Resolves to the model's length in tokens. */
  load(site: string, project: string, ...ticket: Ticket): Promise<number> {
    return this.run(ticket, async (job) => {
      const files = await fetchModel(await this.host.model(site), job);
      this.base = await loadBase(files, this.host.embeddings(project));
      return this.base.model.maxTokens;
    });
  }

  embed(
    texts: string[],
    onRows: (first: number, rows: Matrix) => unknown,
    ...ticket: Ticket
  ): Promise<void> {
    return this.run(ticket, async (job) => {
      let first = 0;
      for await (const rows of this.base.embedder.stream(texts, job)) {
        await onRows(first, rows);
        first += rows.rows;
      }
    });
  }

  finetune(
    { examples, classes, seed }: Lesson,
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

      const settings = { classes, random, epochs };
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

  predictWithHead(lesson: Lesson, texts: string[], ...ticket: Ticket): Promise<Prediction[]> {
    return this.run(ticket, async (job) => {
      const head = await this.trainHead(lesson, job);
      return likeliest(await head.predict(texts, job));
    });
  }

  predictWithModel(
    files: Record<string, Blob>,
    texts: string[],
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

  private trainHead({ examples, classes, seed }: Lesson, job: Job): Promise<Trained> {
    return TRAIN.head(this.base, examples, { classes, random: new Random(seed) }, job);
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
