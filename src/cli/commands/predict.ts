import { Option } from 'commander';
import { isQuestion } from '../../data/item';
import { plural } from '../../data/table';
import { writeCsv } from '../../data/write-csv';
import { likeliest } from '../../evaluation/metrics';
import { readTrainedModel } from '../../models/model';
import { fetchModel } from '../../models/source';
import { predictionColumns } from '../../project/export';
import { predict as probabilitiesOf } from '../../training/features';
import { modelSource } from '../host/cache';
import { writeWhole } from '../host/files';
import { say, terminalJob } from '../host/terminal';
import { readTexts, startCompute } from '../input';
import { modelCommand, type ModelOptions } from '../options';

export const predict = modelCommand(
  'predict',
  'add predicted_label and confidence to each row',
  { kind: 'file', description: 'the CSV file to write' },
  new Option('--model <dir>', 'a model that Winnow trained').makeOptionMandatory(),
).action(async (file: string, options: ModelOptions): Promise<void> => {
  const { table, texts, classes } = await readTexts(file, options);
  const model = readTrainedModel(await fetchModel(modelSource(options.model)));
  await startCompute(options);
  const predictions = likeliest(await probabilitiesOf(model, texts, terminalJob()));
  const columns = predictionColumns(
    predictions,
    isQuestion(texts[0]) ? classes : model.classifier.classes,
  );
  await writeWhole(options.out, writeCsv(table, columns));
  say(`Wrote ${plural(texts.length, 'prediction')} to ${options.out}.`);
});
