import { proxy } from 'comlink';
import { completeData } from '../../experiments/values/conditions';
import type { Trial } from '../../experiments/values/plan';
import type { ValueComparisonSettings } from '../../project/records';
import { NO_ROWS } from '../../valuation/study';
import type { EngineClient } from './engine-client.svelte';
import type { Project } from './project.svelte';
import { ProposedTask } from './proposed-task.svelte';

/** Compares valuation methods on a copy of a project's labels, and stores each trial as it comes. */
export class ValueComparer {
  readonly task = new ProposedTask();

  constructor(
    private readonly project: Project,
    private readonly engine: EngineClient,
  ) {}

  propose(settings: ValueComparisonSettings): void {
    const { project, engine } = this;
    const { plan, model, testFile: test, withTrusted } = settings;
    const { classes, seed } = project.record;
    const trusted = withTrusted ? project.parts.trustedFile : NO_ROWS;
    const data = completeData({ train: project.labelled(), trusted, test, classes }, seed);
    const request = { data, plan, model };
    const record = {
      ...settings,
      trustedRows: data.trusted.labels.length,
      testRows: data.test.labels.length,
    };

    this.task.propose(async (asking) => ({
      seconds: await engine.run(asking, (remote, ...ticket) =>
        remote.forecastValueComparison(request, ...ticket),
      ),
      async work(job) {
        const onTrials = async (trials: Trial[]): Promise<void> => {
          if (!job.signal.aborted) await project.setPart('valueComparison', { ...record, trials });
        };
        await engine.run(job, (remote, ...ticket) =>
          remote.compareValues(request, proxy(onTrials), ...ticket),
        );
      },
    }));
  }
}
