import { proxy } from 'comlink';
import type { Matrix } from '../../compute/arrays';
import type { BackendChoice } from '../../compute/backend';
import { isTrusted } from '../../project/label-log';
import { EngineClient } from './engine-client.svelte';
import { lockProject } from './lock';
import { Project, store } from './project.svelte';
import { Queue } from './queue.svelte';
import { RankerClient } from './ranker-client';
import { Task } from './task.svelte';

/** While rows are being embedded, new ones join the ranking this often. */
const RERANK_MS = 1500;

/** An open project with its workers and its jobs, which go on whichever screen is showing. */
export class Session {
  readonly engine: EngineClient;
  readonly queue: Queue;
  readonly embedding = new Task();
  readonly training = new Task();
  readonly valuing = new Task();
  readonly exporting = new Task();
  embeddedRows = $state(0);
  private ranker!: RankerClient;

  private constructor(
    readonly project: Project,
    private readonly unlock: () => void,
  ) {
    this.engine = new EngineClient(project.record.id);
    this.queue = new Queue(project, (request) => this.ranker.rank(request));
    this.embedAll();
  }

  static async open(id: string): Promise<Session> {
    const unlock = await lockProject(id);
    try {
      return new Session(new Project(await store.open(id)), unlock);
    } catch (error) {
      unlock();
      throw error;
    }
  }

  /** Whether a job that the user started is running. */
  get busy(): boolean {
    return this.training.running || this.valuing.running || this.exporting.running;
  }

  /** Also the way to recover the ranker: what was embedded before comes straight from the cache. */
  embedAll(): void {
    const { order, texts } = this.project;
    void this.embedding.run(async (job) => {
      this.ranker?.close();
      const ranker = (this.ranker = new RankerClient(order.length));
      this.embeddedRows = 0;
      let nextRanking = 0;
      const onRows = (first: number, rows: Matrix): void => {
        // The engine does not wait for the ranker, whose faults show up in the next refit.
        ranker.addEmbeddings(order.slice(first, first + rows.rows), rows).catch(() => {});
        this.embeddedRows = first + rows.rows;
        if (performance.now() < nextRanking) return;
        nextRanking = Infinity;
        void this.queue.refit().then(() => (nextRanking = performance.now() + RERANK_MS));
      };
      const shuffled = order.map((row) => texts[row]);
      await this.engine.run(job, (engine, ...ticket) =>
        engine.embed(shuffled, proxy(onRows), ...ticket),
      );
      void this.queue.refit();
    });
  }

  chooseBackend(choice: BackendChoice): void {
    this.embedding.cancel();
    this.engine.choose(choice);
    this.embedAll();
  }

  finetune(options: { holdBack: boolean; epochs?: number }): void {
    void this.training.run(async (job) => {
      const lesson = this.project.lesson();
      const record = await this.engine.run(job, (engine, ...ticket) =>
        engine.finetune(lesson, options, ...ticket),
      );
      await this.project.setPart('finetuned', record);
    });
  }

  /** The trusted file's rows, then the rows that the user marked. */
  trustedRows(): { texts: string[]; labels: number[] } {
    const { project } = this;
    const marked = project.labelled((row) => isTrusted(project.state, row));
    const { texts = [], labels = [] } = project.parts.trustedFile ?? {};
    return { texts: [...texts, ...marked.texts], labels: [...labels, ...marked.labels] };
  }

  findWrongLabels(): void {
    void this.valuing.run(async (job) => {
      const { project } = this;
      const examples = project.labelled((row) => !isTrusted(project.state, row));
      const [lesson, trusted] = [project.lesson(examples), this.trustedRows()];
      const valuation = await this.engine.run(job, (engine, ...ticket) =>
        engine.value(lesson, trusted, ...ticket),
      );
      await project.setPart('values', {
        ...valuation,
        rows: examples.rows,
        labels: examples.labels,
      });
    });
  }

  close(): void {
    for (const task of [this.embedding, this.training, this.valuing, this.exporting]) task.cancel();
    this.engine.close();
    this.ranker.close();
    this.unlock();
  }
}
