import type { BackendChoice } from '../../compute/backend';
import type { FinetuneOptions } from '../../project/lessons';
import type { EncoderRecord } from '../../project/records';
import { Comparer } from './comparer.svelte';
import { EngineClient } from './engine-client.svelte';
import { lockProject } from './lock';
import { Pool } from './pool.svelte';
import { Project, store } from './project.svelte';
import type { Queue } from './queue.svelte';
import { Reviewer } from './reviewer.svelte';
import { Task } from './task.svelte';
import { ValueComparer } from './value-comparer.svelte';

/** An open project with its workers and its jobs, which go on whichever screen is showing. */
export class Session {
  readonly engine: EngineClient;
  readonly queue: Queue;
  readonly pool: Pool;
  readonly comparer: Comparer;
  readonly valueComparer: ValueComparer;
  readonly reviewer: Reviewer;
  /** Which half of the Compare screen is showing. */
  comparing = $state<'strategies' | 'methods'>('strategies');
  readonly training = new Task();
  readonly exporting = new Task();

  private constructor(
    readonly project: Project,
    private readonly unlock: () => void,
  ) {
    this.engine = new EngineClient(project);
    this.pool = new Pool(project, this.engine);
    this.queue = this.pool.queue;
    this.comparer = new Comparer(project, this.engine);
    this.valueComparer = new ValueComparer(project, this.engine);
    this.reviewer = new Reviewer(project, this.engine);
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
    return [
      this.training,
      this.reviewer.task,
      this.exporting,
      this.comparer.task,
      this.valueComparer.task,
    ];
  }

  chooseBackend(choice: BackendChoice): void {
    this.pool.close();
    this.reviewer.reranking.cancel();
    this.engine.choose(choice);
    this.pool.embedAll();
  }

  /** Labels, values and a fine-tuned model all stay. Only the rows' embeddings are made again. */
  chooseEncoder(encoder: EncoderRecord): Promise<unknown> {
    return this.project.act(async () => {
      await this.project.setPart('encoder', encoder);
      this.chooseBackend(this.engine.choice);
    });
  }

  finetune(options: FinetuneOptions): void {
    void this.training.run(async (job) => {
      const lesson = this.project.lesson();
      const record = await this.engine.run(job, (engine, ...ticket) =>
        engine.finetune(lesson, options, ...ticket),
      );
      await this.project.setPart('finetuned', record);
      this.pool.sync();
    });
  }

  close(): void {
    for (const task of [...this.jobs, this.reviewer.reranking]) task.cancel();
    this.pool.close();
    this.engine.close();
    this.unlock();
  }
}
