/** The files that a user takes away. */
import type { WatchedJob } from '../../compute/job';
import type { Learner } from '../../models/config';
import { labelColumns, predictionColumns, valuationColumns } from '../../project/export';
import type { AddedColumns } from '../../project/export';
import type { Session } from './session.svelte';
import { withFiles } from './workers';

export function save(blob: Blob, fileName: string, ending: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(blob);
  link.download = `${fileName.replace(/\.\w+$/, '')}-${ending}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function predictions(
  { project, engine }: Session,
  learner: Learner,
  job: WatchedJob,
): Promise<AddedColumns> {
  const model = learner === 'finetune' ? project.parts.finetuned : undefined;
  const predicted = await engine.run(job, (remote, ...ticket) =>
    model
      ? remote.predictWithModel(model.files, project.texts, ...ticket)
      : remote.predictWithHead(project.lesson(), project.texts, ...ticket),
  );
  return predictionColumns(predicted, model?.classes ?? project.record.classes);
}

/** With no learner it needs no engine, so labels can be saved whatever has gone wrong. */
export function downloadRows(session: Session, learner?: Learner): void {
  void session.exporting.run(async (job) => {
    const predicted = learner && (await predictions(session, learner, job));
    const { state, record, parts } = session.project;
    const added = {
      ...labelColumns(state, record.classes),
      ...predicted,
      ...(parts.values && valuationColumns(parts.values, state.labels, record.classes)),
    };
    const csv = await withFiles((files) => files.csv(parts.source, added));
    job.signal.throwIfAborted();
    save(csv, record.name, learner ? 'predictions.csv' : 'labels.csv');
  });
}

export function downloadModel(session: Session, learner: Learner): void {
  void session.exporting.run(async (job) => {
    const { project, engine } = session;
    const stored = learner === 'finetune' ? project.parts.finetuned : undefined;
    // One that was trained here is whole already, and can be saved whatever has gone wrong with the engine.
    const contents = stored?.base
      ? stored.files
      : await engine.run(job, (remote, ...ticket) =>
          stored ? remote.rewrite(stored) : remote.headFiles(project.lesson(), ...ticket),
        );
    const zip = await withFiles((files) => files.zip(contents));
    job.signal.throwIfAborted();
    save(zip, project.record.name, 'model.zip');
  });
}
