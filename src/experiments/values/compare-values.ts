/** Runs valuation methods side by side on rows whose wrong labels are known. */
import { ascending, sum } from '../../compute/arrays';
import { checkpoint, type Job } from '../../compute/job';
import { trimMemory } from '../../compute/memory';
import { Random } from '../../compute/random';
import { FOLDS } from '../../training/cross-validation';
import { DEFAULT_RECIPE, epochsFor } from '../../training/finetune';
import { fitHead } from '../../training/fit-head';
import type { Base } from '../../training/learners';
import { passSeconds, STEP_IN_FORWARD_PASSES, timed } from '../../training/pace';
import { crossFitSeconds, madeUpRows, methodSeconds } from '../../valuation/forecast';
import { allRows, checkStudy } from '../../valuation/study';
import { Valuer } from '../../valuation/valuer';
import { conditionOf, type ValueData } from './conditions';
import { discovered, remover, robustAccuracy } from './measures';
import {
  BASELINE,
  INSPECTED,
  levelsOf,
  REMOVED,
  trialsIn,
  withCompanions,
  type Trial,
  type ValuePlan,
} from './plan';

const needsTest = ({ experiments }: ValuePlan): boolean =>
  experiments.some((name) => name !== 'discovery');

/** Throws, with the cause, before any time is spent. */
export function checkValuePlan(data: ValueData, plan: ValuePlan): void {
  if (plan.methods.length === 0) throw new Error('Choose at least one method.');
  if (needsTest(plan) && data.test.labels.length === 0)
    throw new Error('There are too few rows to spare any for testing.');
  for (const method of withCompanions(plan.methods)) {
    checkStudy(data, method);
    checkStudy(conditionOf(data, plan, levelsOf(plan)[0], plan.seeds[0]), method);
  }
  conditionOf(data, plan, levelsOf(plan).at(-1) ?? null, plan.seeds[0]);
}

async function* trialsAt(
  valuer: Valuer,
  data: ValueData,
  plan: ValuePlan,
  { level, seed }: Pick<Trial, 'level' | 'seed'>,
  job: Job,
): AsyncGenerator<Trial> {
  const { base } = valuer;
  const { truth, ...study } = conditionOf(data, plan, level, seed);
  const wrong = study.train.labels.map((label, row) => label !== truth[row]);
  const wanted = new Set(plan.experiments);
  await base.embedder.embed(allRows(study).texts, job);
  const started = performance.now();
  const appraisal = await valuer.appraise(study, { finetune: plan.finetune, seed }, job);
  const appraising = (performance.now() - started) / 1000;
  const remove = wanted.has('removal') ? await remover(base, study, seed, job) : null;

  for (const method of [...withCompanions(plan.methods), BASELINE] as const) {
    const [lots, begun] = [Random.from(seed, 3), performance.now()];
    const { values, warnings } =
      method === BASELINE
        ? { values: wrong.map(() => lots.uniform()), warnings: [] }
        : await valuer.value(appraisal, { ...plan, method }, seed, job);
    const seconds = method === BASELINE ? 0 : appraising + (performance.now() - begun) / 1000;
    const [order, known] = [ascending(values), wrong.includes(true)];
    const robust = { method, values, seed, learner: plan.learner, test: study.test };
    yield {
      ...{ method, seed, level, rows: wrong.length, wrong: wrong.filter(Boolean).length },
      found: known ? discovered(order, wrong, [0.2])[0] : null,
      discovery: known && wanted.has('discovery') ? discovered(order, wrong, INSPECTED) : null,
      removal: remove && {
        lowest: await remove(order, job),
        highest: await remove(order.toReversed(), job),
      },
      accuracy: wanted.has('robust') ? await robustAccuracy(base, appraisal, robust, job) : null,
      ...{ seconds, warnings },
    };
  }
}

/** `onTrials` hears of all the trials so far, after each one. */
export async function compareValues(
  base: Base,
  data: ValueData,
  plan: ValuePlan,
  job: Job,
  onTrials?: (trials: Trial[]) => Promise<void>,
): Promise<Trial[]> {
  checkValuePlan(data, plan);
  const trials: Trial[] = [];
  const inner: Job = {
    signal: job.signal,
    onProgress: ({ stage, done, total }) =>
      job.onProgress?.({
        ...{ stage: 'Comparing methods', done: trials.length, total: trialsIn(plan) },
        detail: `${stage}: ${Math.floor((100 * done) / total)}%`,
      }),
  };
  try {
    for (const level of levelsOf(plan)) {
      for (const seed of plan.seeds) {
        // A new one each time, so that every trial's time includes its own comparing of the rows.
        for await (const trial of trialsAt(new Valuer(base), data, plan, { level, seed }, inner)) {
          trials.push(trial);
          await onTrials?.([...trials]);
        }
      }
    }
    return trials;
  } finally {
    trimMemory();
  }
}

/** Choosing a penalty takes about this many fits, and so does one appraisal. */
const FITS_TO_TUNE = 2 * FOLDS;

/** In seconds, and rough: expect it to be within a factor of two. */
export async function compareValuesSeconds(
  base: Base,
  data: ValueData,
  plan: ValuePlan,
  job: Job,
): Promise<number> {
  checkValuePlan(data, plan);
  await checkpoint(job, { stage: 'Timing this machine', done: 0, total: 1 });
  const studies = levelsOf(plan).map((level) => conditionOf(data, plan, level, plan.seeds[0]));
  const texts = studies.flatMap((study) => [
    ...allRows(study).texts,
    ...(needsTest(plan) ? study.test.texts : []),
  ]);
  const reading = await passSeconds(base.model, await base.embedder.unread(texts));

  const study = studies[Math.floor(studies.length / 2)];
  const [methods, learned, classes] = [
    withCompanions(plan.methods),
    allRows(study).texts,
    data.classes.length,
  ];
  const rows = madeUpRows(base, learned.length, classes, new Random(0));
  const fit = await timed(() => fitHead(rows, { classes, penalty: 0.3 }));
  const each = [
    FITS_TO_TUNE * fit * (methods.length + 1),
    plan.finetune ? await crossFitSeconds(base, study) : 0,
  ];
  for (const method of methods)
    each.push(await methodSeconds(base, study, { ...plan, method }, job));
  if (plan.experiments.includes('removal'))
    each.push((methods.length + 1) * 2 * REMOVED.length * fit);
  if (plan.experiments.includes('robust')) {
    const passes = epochsFor(learned.length, DEFAULT_RECIPE) * STEP_IN_FORWARD_PASSES;
    const training =
      plan.learner === 'head'
        ? FITS_TO_TUNE * fit
        : passes * (await passSeconds(base.model, learned));
    each.push((methods.length + 1) * training);
  }
  return reading + sum(each) * studies.length * plan.seeds.length;
}
