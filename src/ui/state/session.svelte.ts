import type { BackendChoice } from '../../compute/backend';
import { isTrusted } from '../../project/label-log';
import type { LabelledTexts } from '../../training/examples';
import { Comparer } from './comparer.svelte';
import { EngineClient } from './engine-client.svelte';
import { lockProject } from './lock';
import { Pool } from './pool.svelte';
import { Project, store } from './project.svelte';
import type { Queue } from './queue.svelte';
import { Task } from './task.svelte';

/** An open project with its workers and its jobs, which go on whichever screen is showing. */
export class Session {
  readonly engine: EngineClient;
  readonly queue: Queue;
  readonly pool: Pool;
  readonly comparer: Comparer;
  readonly training = new Task();
  readonly valuing = new Task();
  readonly exporting = new Task();

  private constructor(
    readonly project: Project,
    private readonly unlock: () => void,
  ) {
    this.engine = new EngineClient(project.record.id);
    this.pool = new Pool(project, this.engine);
    this.queue = this.pool.queue;
    this.comparer = new Comparer(project, this.engine);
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
    return this.jobs.some(({ running }) => running);
  }

  private get jobs(): Task[] {
    return [this.training, this.valuing, this.exporting, this.comparer.task];
  }

  chooseBackend(choice: BackendChoice): void {
    this.pool.close();
    this.engine.choose(choice);
    this.pool.embedAll();
  }

  finetune(options: { holdBack: boolean; epochs?: number }): void {
    void this.training.run(async (job) => {
      const lesson = this.project.lesson();
      const record = await this.engine.run(job, (engine, ...ticket) =>
        engine.finetune(lesson, options, ...ticket),
      );
      await this.project.setPart('finetuned', record);
      this.pool.sync();
    });
  }

  /** The trusted file's rows, then the rows that the user marked. */
  trustedRows(): LabelledTexts {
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
    for (const task of this.jobs) task.cancel();
    this.pool.close();
    this.engine.close();
    this.unlock();
  }
}
