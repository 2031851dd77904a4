import { Option } from 'commander';
import { labelledPart } from '../../data/dataset';
import { plural } from '../../data/table';
import { writeCsv } from '../../data/write-csv';
import { valuationColumns } from '../../project/export';
import { VALUATION_METHODS, valueTexts, type MethodName } from '../../valuation/methods';
import { writeWhole } from '../host/files';
import { say, terminalJob } from '../host/terminal';
import { openBase, readLabelled } from '../input';
import { modelCommand, type ModelOptions } from '../options';

interface ValueOptions extends ModelOptions {
  valid?: string;
  method: MethodName;
}

const methods = Object.keys(VALUATION_METHODS);

export const value = modelCommand('value', 'add value and suggested_label to each row', {
  kind: 'file',
  description: 'the CSV file to write; a low value is a harmful row',
})
  .option('--valid <file>', 'rows whose labels you trust')
  .addOption(new Option('--method <name>', 'how to value rows').choices(methods).default('auto'))
  .action(async (file: string, options: ValueOptions): Promise<void> => {
    if (!options.valid) {
      throw new Error('DVRL needs some rows whose labels you trust. Pass them with --valid FILE.');
    }
    const input = await readLabelled(file, options);
    const valid = await readLabelled(options.valid, options, input.classes);
    const [train, trusted, { classes }] = [labelledPart(input), labelledPart(valid), valid];
    const { embedder } = await openBase(options);
    const task = { train, trusted, classes, seed: options.seed };
    const valuation = await valueTexts(options.method, embedder, task, terminalJob());
    for (const warning of valuation.warnings) say(warning);
    const columns = valuationColumns({ ...train, ...valuation }, input.labels, classes);
    await writeWhole(options.out, writeCsv(input.table, columns));
    say(`Wrote the values of ${plural(train.rows.length, 'row')} to ${options.out}.`);
  });
