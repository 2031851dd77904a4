import { plural } from '../../data/table';
import type { AddedColumns, Sheet } from '../../data/writers/layout';
import { sheetsOf } from '../../data/writers/write';
import { labelColumns, projectColumns } from '../../project/export';
import { replay } from '../../project/label-log';
import { stateOf, viewOf } from '../../project/view';
import { say } from '../host/terminal';
import { readInput } from '../input';
import { fileCommand, type FileOptions } from '../options';
import { checkOutput, ROWS_OUT, writeRows } from '../output';
import { openProject } from '../sources';

async function labelled(file: string, options: FileOptions): Promise<[Sheet, AddedColumns]> {
  const project = await openProject(file);
  if (project) {
    const state = stateOf(project);
    return [project.parts.source, projectColumns(viewOf(project, state.merges), state)];
  }
  const input = await readInput(file, options);
  const { table, classes } = input;
  return [table, labelColumns(replay(input, [], classes.length), classes, table)];
}

export const exportRows = fileCommand('export', 'write the rows with label and label_source')
  .requiredOption('--out <file>', ROWS_OUT.description)
  .action(async (file: string, options: FileOptions & { out: string }): Promise<void> => {
    checkOutput(options.out, 'file', [file]);
    const [table, added] = await labelled(file, options);
    await writeRows(options.out, sheetsOf(table, added));
    say(`Wrote ${plural(table.rows.length, 'row')} to ${options.out}.`);
  });
