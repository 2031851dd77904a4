/** The files that a user takes away. */
import type { WatchedJob } from '../../compute/job';
import type { Format } from '../../data/writers/formats';
import type { AddedColumns, Sheet } from '../../data/writers/layout';
import { predictionColumns, projectColumns } from '../../project/export';
import { packProject } from '../../project/packing';
import type { FileSettings } from '../../project/project-file/contents';
import type { WholeProject } from '../../project/records';
import type { Session } from './session.svelte';
import { withFiles } from './workers';

export const fileName = (name: string, ending: string): string =>
  name.replace(/\.[a-z]+(\.gz)?$/i, '').replace(/[\\/:*?"<>|]/g, '-') + ending;

export function save(blob: Blob, name: string, ending: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(blob);
  link.download = fileName(name, ending);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function saveRows(
  name: string,
  format: Format,
  { columns, rows, typed }: Sheet,
  added: AddedColumns,
  { signal }: WatchedJob,
): Promise<void> {
  const blob = await withFiles(
    (files) => files.rows(format, { columns, rows, typed }, added),
    signal,
  );
  save(blob, name, `-${added.predicted_label ? 'predictions' : 'labels'}.${format}`);
}

/** With no model it needs no engine, so labels can be saved whatever has gone wrong. */
export function downloadRows(session: Session, format: Format, model?: { fill: boolean }): void {
  void session.exporting.run(async (job) => {
    const { project, predictor, assessor } = session;
    const predicted =
      model &&
      predictionColumns(
        await predictor.predict(assessor.model, project.texts, job, true),
        project.record.classes,
      );
    const added = projectColumns(project, project.state, { predicted, fill: model?.fill });
    await saveRows(project.record.name, format, project.parts.source, added, job);
  });
}

export function projectFile(
  project: WholeProject,
  { withModel, lock }: FileSettings,
  signal?: AbortSignal,
): Promise<Blob> {
  const packed = packProject(project);
  return withFiles((files) => files.writeProjectFile(packed, { withModel, lock }), signal);
}

export function downloadModel(session: Session): void {
  void session.exporting.run(async (job) => {
    const { project, engine } = session;
    const stored = session.assessor.model;
    // One that was trained here is whole already, and can be saved whatever has gone wrong with the engine.
    const contents = stored?.base
      ? stored.files
      : await engine.run(job, (remote, ...ticket) =>
          stored ? remote.rewrite(stored) : remote.headFiles(project.lesson(), ...ticket),
        );
    const zip = await withFiles((files) => files.zip(contents));
    job.signal.throwIfAborted();
    save(zip, project.record.name, '-model.zip');
  });
}
