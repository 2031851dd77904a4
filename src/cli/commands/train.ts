import { join } from 'node:path';
import { Option } from 'commander';
import { Random } from '../../compute/random';
import { labelledPart } from '../../data/dataset';
import { plural } from '../../data/table';
import { score } from '../../evaluation/metrics';
import { LEARNERS, type Learner } from '../../models/config';
import { writeModel } from '../../models/model';
import { TRAIN } from '../../training/learners';
import { writeWhole } from '../host/files';
import { say, terminalJob } from '../host/terminal';
import { openBase, readLabelled } from '../input';
import { modelCommand, wholeNumber, type ModelOptions } from '../options';

interface TrainOptions extends ModelOptions {
  learner: Learner;
  valid?: string;
  epochs?: number;
}

export const train = modelCommand('train', 'train a classifier on the labelled rows', {
  kind: 'folder',
  description: 'the model folder to write',
})
  .addOption(
    new Option('--learner <name>', 'a head on frozen embeddings, or the whole encoder')
      .choices(LEARNERS)
      .default('head'),
  )
  .option('--valid <file>', 'labelled rows to score the model on; they are not trained on')
  .option('--epochs <n>', 'for finetune (default: 4, or up to 15 on few rows)', wholeNumber(1))
  .action(async (file: string, options: TrainOptions): Promise<void> => {
    const input = await readLabelled(file, options);
    const { classes } = input;
    const valid =
      options.valid && labelledPart(await readLabelled(options.valid, options, classes));
    const examples = labelledPart(input);
    const unlabelled = input.texts.filter((_, row) => input.labels[row] === null);
    const settings = {
      classes,
      random: new Random(options.seed),
      epochs: options.epochs,
      unlabelled,
    };
    const job = terminalJob();

    const trained = await TRAIN[options.learner](await openBase(options), examples, settings, job);
    for (const [name, bytes] of Object.entries(writeModel(trained.model))) {
      await writeWhole(join(options.out, name), bytes);
    }
    say(`Wrote a model trained on ${plural(examples.rows.length, 'row')} to ${options.out}.`);
    if (!valid) return;
    const { accuracy, macroF1, rows } = score(
      await trained.predict(valid.texts, job),
      valid.labels,
    );
    say(`Scored ${plural(rows, 'row')} of ${options.valid}.`);
    console.log(`Accuracy: ${accuracy.toFixed(4)}\nMacro-F1: ${macroF1.toFixed(4)}`);
  });
