import type { BackendChoice } from '../../compute/backend';
import { messageOf } from '../../compute/faults';
import type { Addition } from '../../project/additions';
import { forgetTraining, unfinishedTraining, type Unfinished } from '../../project/browser-cache';
import type { FinetuneOptions } from '../../project/lessons';
import type { EncoderRecord } from '../../project/records';
import { Comparer } from './comparer.svelte';
import { EngineClient } from './engine-client.svelte';
import { KeptFile } from './kept-file.svelte';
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
  /** Fine-tuning that was interrupted, and can go on. */
  unfinished = $state.raw<Unfinished>();
  readonly exporting = new Task();
  readonly keptFile: KeptFile;

  private constructor(
    readonly project: Project,
    private readonly unlock: () => void,
    private readonly reopen: () => void,
  ) {
    this.engine = new EngineClient(project);
    this.pool = new Pool(project, this.engine);
    this.queue = this.pool.queue;
    this.comparer = new Comparer(project, this.engine);
    this.valueComparer = new ValueComparer(project, this.engine);
    this.reviewer = new Reviewer(project, this.engine);
    this.keptFile = new KeptFile(project);
    void this.findUnfinished();
  }

  /** `reopen` is to close this session and open another. */
  static async open(id: string, reopen: () => void): Promise<Session> {
    const unlock = await lockProject(id);
    try {
      return new Session(new Project(await store.open(id)), unlock, reopen);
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
      await this.forgetUnfinished();
      this.chooseBackend(this.engine.choice);
    });
  }

  async addRows(addition: Addition): Promise<void> {
    await this.keptFile.flush();
    await this.project.addRows(addition);
    this.reopen();
  }

  async finetune(options: FinetuneOptions): Promise<void> {
    await this.forgetUnfinished();
    this.resume(options);
  }

  /** From the last snapshot, with the labels that it started with. With none, from the start. */
  resume(options: FinetuneOptions): void {
    const { project } = this;
    void this.training.run(async (job) => {
      const { unlabelled, ...lesson } = project.lesson();
      const earlier = await unfinishedTraining(project.record.id);
      const run = { lesson: earlier?.lesson ?? lesson, options: earlier?.options ?? options };
      const record = await this.engine
        .run(job, (engine, ...ticket) => engine.finetune(run, unlabelled, ...ticket))
        .finally(() => this.findUnfinished());
      await project.holdPart('finetuned', record).catch((error: unknown) => {
        throw new Error(
          `The new model was not stored, so export it before you leave. ${messageOf(error)}`,
        );
      });
      await this.forgetUnfinished();
      this.pool.sync();
    });
  }

  private async findUnfinished(): Promise<void> {
    this.unfinished = await unfinishedTraining(this.project.record.id);
  }

  private async forgetUnfinished(): Promise<void> {
    await forgetTraining(this.project.record.id);
    this.unfinished = undefined;
  }

  async close(): Promise<void> {
    for (const task of [...this.jobs, this.reviewer.reranking]) task.cancel();
    this.pool.close();
    this.engine.close();
    await this.keptFile.flush();
    this.unlock();
  }
}
