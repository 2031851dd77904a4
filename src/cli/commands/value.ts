import { Option } from 'commander';
import { labelledPart } from '../../data/dataset';
import { plural } from '../../data/table';
import { writeCsv } from '../../data/write-csv';
import { valuationColumns } from '../../project/export';
import { VALUATION_METHODS, valueTexts, type MethodName } from '../../valuation/methods';
import { writeWhole } from '../host/files';
import { say, terminalJob } from '../host/terminal';
import { modelCommand, openBase, readLabelledInput, type ModelOptions } from '../options';

export const value = modelCommand(
  'value',
  'add value (low is harmful) and suggested_label to each row',
  {
    kind: 'file',
    description: 'the CSV file to write',
  },
)
  .option('--valid <file>', 'rows whose labels you trust')
  .addOption(
    new Option('--method <name>', 'how to value rows')
      .choices(Object.keys(VALUATION_METHODS))
      .default('auto'),
  )
  .action(
    async (
      file: string,
      options: ModelOptions & { valid?: string; method: MethodName },
    ): Promise<void> => {
      if (!options.valid) {
        throw new Error(
          'DVRL needs some rows whose labels you trust. Pass them with --valid FILE.',
        );
      }
      const input = await readLabelledInput(file, options);
      const valid = await readLabelledInput(options.valid, options, input.classes);
      const { embedder } = await openBase(options);
      const labelled = labelledPart(input);
      const task = {
        train: labelled,
        trusted: labelledPart(valid),
        classes: valid.classes,
        seed: options.seed,
      };
      const valuation = await valueTexts(options.method, embedder, task, terminalJob());
      for (const warning of valuation.warnings) say(warning);
      const columns = valuationColumns(
        { ...valuation, rows: labelled.rows },
        input.texts.length,
        task.classes,
      );
      await writeWhole(options.out, writeCsv(input.table, columns));
      say(`Wrote the values of ${plural(labelled.rows.length, 'row')} to ${options.out}.`);
    },
  );
