import { sameColumns } from '../../data/columns';
import { toDataset } from '../../data/dataset';
import { asTrustedFile } from '../../project/classes';
import type { TrustedFile } from '../../project/records';
import type { Project } from './project.svelte';
import { withFiles } from './workers';

/** Reads labelled rows in the project's classes: a trusted file, or a test file. */
export async function readSecondFile(project: Project, file: File): Promise<TrustedFile> {
  const { table, choice } = await withFiles((files) => files.open(file));
  const { source } = project.parts;
  const same = sameColumns(source.columns, source.choice, table);
  if (!same && (source.choice.joined || project.multipleChoice !== !!choice.options)) {
    throw new Error(
      `${file.name} must have the same columns for its texts as ${project.record.name}.`,
    );
  }
  return asTrustedFile(file.name, toDataset(table, same ?? choice), project.record);
}
