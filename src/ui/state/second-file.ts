import { toDataset } from '../../data/dataset';
import { asTrustedFile } from '../../project/classes';
import type { TrustedFile } from '../../project/records';
import type { Project } from './project.svelte';
import { withFiles } from './workers';

/** Reads labelled rows in the project's classes: a trusted file, or a test file. */
export async function readSecondFile(project: Project, file: File): Promise<TrustedFile> {
  const { table, choice } = await withFiles((files) => files.open(file));
  // A file with the project's own columns is read the way the user confirmed for that one.
  const { source } = project.parts;
  const alike = source.choice.label !== null && table.columns.join() === source.columns.join();
  return asTrustedFile(file.name, toDataset(table, alike ? source.choice : choice), project.record);
}
