import { proxy } from 'comlink';
import type { WatchedJob } from '../../compute/job';
import { pointsIn, type Point } from '../../experiments/plan';
import { splitOffTest } from '../../experiments/split';
import type { ComparisonRequest } from '../../project/engine';
import type { ComparisonRecord, ComparisonSettings } from '../../project/records';
import { classCounts } from '../../training/examples';
import type { EngineClient } from './engine-client.svelte';
import type { Project } from './project.svelte';
import { Task } from './task.svelte';

/** A comparison that is expected to take longer waits for the user's word. */
const SHORT_SECONDS = 60;

interface Offer {
  seconds: number;
  request: ComparisonRequest;
  record: ComparisonRecord;
  /** Whether it would replace the points of an unfinished comparison. */
  discards: boolean;
}

/** Runs a comparison on a project's labelled rows, and stores each point as it comes. */
export class Comparer {
  readonly task = new Task();
  offer = $state.raw<Offer | null>(null);

  constructor(
    private readonly project: Project,
    private readonly engine: EngineClient,
  ) {}

  /** How many points the last comparison lacks. */
  get missing(): number {
    const last = this.project.parts.comparison;
    return last ? pointsIn(last.plan) - last.points.length : 0;
  }

  /** If the last comparison was this one and is unfinished, it resumes. */
  propose(settings: ComparisonSettings): void {
    this.offer = null;
    void this.task.run(async (job) => {
      const { project } = this;
      const { classes, seed } = project.record;
      const { plan, testFile, model, clusterModel } = settings;
      const { texts, labels } = project.labelled();
      const rows = testFile
        ? { pool: { texts, labels }, test: testFile }
        : splitOffTest({ texts, labels }, seed);
      const request = { plan, model, clusterModel, classes, ...rows };
      const { seconds, ...start } = await this.engine.run(job, (engine, ...ticket) =>
        engine.forecast(request, project.parts.comparison, ...ticket),
      );
      const poolCounts = classCounts(rows.pool.labels, classes.length);
      const record = {
        ...settings,
        ...start,
        classes,
        poolCounts,
        testRows: rows.test.labels.length,
      };
      const discards = this.missing > 0 && project.parts.comparison?.key !== record.key;
      const offer = { seconds, request, record, discards };
      if (seconds > SHORT_SECONDS || discards) this.offer = offer;
      else await this.run(offer, job);
    });
  }

  accept(): void {
    const { offer } = this;
    this.offer = null;
    if (offer) void this.task.run((job) => this.run(offer, job));
  }

  private async run({ request, record }: Offer, job: WatchedJob): Promise<void> {
    const stored = this.project.parts.comparison;
    const saved = stored?.key === record.key ? stored.points : [];
    const onPoints = async (points: Point[]): Promise<void> => {
      if (!job.signal.aborted) await this.project.setPart('comparison', { ...record, points });
    };
    await this.engine.run(job, (engine, ...ticket) =>
      engine.compare(request, saved, proxy(onPoints), ...ticket),
    );
  }
}
