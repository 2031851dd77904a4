import { Option } from 'commander';
import { plural } from '../../data/table';
import { readTrainedModel } from '../../models/model';
import { fetchModel } from '../../models/source';
import { predictedCsv } from '../../project/predictions';
import { withRunning } from '../../training/features';
import { modelSource } from '../host/cache';
import { writeWhole } from '../host/files';
import { say, terminalJob } from '../host/terminal';
import { streamTexts } from '../input';
import { sayTooLong, startCompute } from '../model';
import { modelCommand, type ModelOptions } from '../options';

export const predict = modelCommand(
  'predict',
  'add predicted_label and confidence to each row',
  { kind: 'file', description: 'the CSV file to write' },
  new Option(
    '--model <dir>',
    'a model that Winnow trained, as a folder or a zip',
  ).makeOptionMandatory(),
).action(async (file: string, options: ModelOptions): Promise<void> => {
  const { table, columns } = await streamTexts(file, options);
  const { prefix, chunks } = options;
  const model = readTrainedModel(await fetchModel(modelSource(options.model)), { prefix, chunks });
  await startCompute(options);
  const tally = { tooLong: 0 };
  await withRunning(model, (running) =>
    writeWhole(options.out, predictedCsv(running, table, columns, tally, terminalJob())),
  );
  sayTooLong(model, { ...tally, rows: table.count, questions: !!columns.options });
  say(`Wrote ${plural(table.count, 'prediction')} to ${options.out}.`);
});
