/** How long a valuation will take, from the pace of this machine. Expect it to be within a factor of two. */
import { oneHot, range, zeroMatrix } from '../compute/arrays';
import { checkpoint, type Job, type Progress } from '../compute/job';
import { Random } from '../compute/random';
import { atFullLength } from '../models/model';
import type { LabelledEmbeddings } from '../training/examples';
import type { Base } from '../training/learners';
import { madeUp, passSeconds, STEP_IN_FORWARD_PASSES, timed } from '../training/pace';
import { isDvrl, METHOD_FACTS, stepsOf, trainsEncoder, type ValuationSettings } from './catalogue';
import { crossFitEpochs } from './cross-fit';
import { ENCODER_LIMITS } from './dvrl/encoder-predictor';
import { METHODS } from './methods';
import { allRows, rolesOf, type Study } from './study';

const REHEARSAL_STEPS = 4;
const MOST_REHEARSAL_ROWS = 3000;

export function madeUpRows(
  { model }: Base,
  rows: number,
  classes: number,
  random: Random,
): LabelledEmbeddings {
  const embeddings = madeUp(zeroMatrix(rows, model.config.hidden_size), random);
  return { embeddings, labels: range(rows).map((row) => row % classes) };
}

export async function readingSeconds(base: Base, study: Study): Promise<number> {
  return passSeconds(base.model, await base.embedder.unread(allRows(study).texts));
}

export async function crossFitSeconds({ model }: Base, study: Study): Promise<number> {
  const { texts } = allRows(study);
  const perRow = (await passSeconds(atFullLength(model), texts)) / texts.length;
  const learned = Math.ceil(study.train.labels.length / 2) + study.trusted.labels.length;
  return perRow * (2 * learned * crossFitEpochs(learned) * STEP_IN_FORWARD_PASSES + texts.length);
}

/** The method alone. One with steps takes a few of them on made-up rows; the others count as instant. */
export async function methodSeconds(
  base: Base,
  study: Study,
  settings: ValuationSettings,
  job: Job,
): Promise<number> {
  const [{ method }, steps, { valued, judges }] = [settings, stepsOf(settings), rolesOf(study)];
  if (METHOD_FACTS[method].steps === undefined) return 0;
  if (trainsEncoder(settings)) {
    const { texts } = study.train;
    const draws = method === 'dvrl' ? ENCODER_LIMITS.draws : 1;
    const learning =
      (STEP_IN_FORWARD_PASSES * Math.min(ENCODER_LIMITS.rows, valued.length) * 2) / 3;
    const passes = learning + Math.min(ENCODER_LIMITS.judges, judges.length);
    return ((await passSeconds(base.model, texts)) / texts.length) * passes * draws * steps;
  }

  const [random, classes] = [new Random(0), study.classes.length];
  const [train, trusted] = [valued, judges].map(({ length }) =>
    madeUpRows(base, Math.min(Math.max(length, 1), MOST_REHEARSAL_ROWS), classes, random),
  );
  const task = {
    train,
    trusted,
    classes,
    random,
    posterior: oneHot(train.labels, classes),
    steps: REHEARSAL_STEPS,
  };
  const times: number[] = [];
  const onProgress = ({ total }: Progress): unknown =>
    total === REHEARSAL_STEPS && times.push(performance.now() / 1000);
  const seconds = await timed(() =>
    METHODS[method](task, { signal: job.signal, uninterrupted: true, onProgress }),
  );
  const perStep = (times[times.length - 1] - times[0]) / (times.length - 1);
  // DVRL's batches have one size, however many rows there are.
  const scale = isDvrl(method) ? 1 : valued.length / train.labels.length;
  return seconds + perStep * (scale * steps - REHEARSAL_STEPS);
}

export async function valuationSeconds(
  base: Base,
  study: Study,
  settings: ValuationSettings,
  job: Job,
): Promise<number> {
  await checkpoint(job, { stage: 'Timing this machine', done: 0, total: 1 });
  const tuning = settings.finetune ? await crossFitSeconds(base, study) : 0;
  return (
    (await readingSeconds(base, study)) + tuning + (await methodSeconds(base, study, settings, job))
  );
}
