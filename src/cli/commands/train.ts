import { join } from 'node:path';
import { Option } from 'commander';
import type { Job } from '../../compute/job';
import { Random } from '../../compute/random';
import { labelledPart } from '../../data/dataset';
import { plural } from '../../data/table';
import { score } from '../../evaluation/metrics';
import { LEARNERS, type Learner } from '../../models/config';
import { writeModel } from '../../models/model';
import { TRAIN, type Base, type Trained, type TrainingSettings } from '../../training/learners';
import { sharedRows } from '../../valuation/health';
import { trainRobustly } from '../../valuation/robust';
import { allRows, NO_ROWS, type Study } from '../../valuation/study';
import { Valuer } from '../../valuation/valuer';
import { writeWhole } from '../host/files';
import { say, terminalJob } from '../host/terminal';
import { openBase, readLabelled } from '../input';
import { modelCommand, wholeNumber, type ModelOptions } from '../options';
import { readStudy } from '../valuing';

interface TrainOptions extends ModelOptions {
  learner: Learner;
  valid?: string;
  test?: string;
  robust?: boolean;
  epochs?: number;
}

async function trainOn(
  base: Base,
  study: Study,
  settings: TrainingSettings,
  { learner, robust }: TrainOptions,
  job: Job,
): Promise<Trained & { rows: number }> {
  if (!robust) {
    return {
      ...(await TRAIN[learner](base, study.train, settings, job)),
      rows: study.train.labels.length,
    };
  }
  const trained = await trainRobustly(new Valuer(base), study, { ...settings, learner }, job);
  for (const warning of trained.warnings) say(warning);
  say(`Relabelled ${plural(trained.relabelled, 'row')}, and left out ${trained.leftOut} in doubt.`);
  return trained;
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
  .option('--robust', 'value the rows first, and train on the values')
  .option('--valid <file>', 'rows to score the model on; with --robust, trusted rows to learn from')
  .option('--test <file>', 'rows to score the model on, where --valid has another use')
  .option('--epochs <n>', 'for finetune (default: 4, or up to 15 on few rows)', wholeNumber(1))
  .action(async (file: string, options: TrainOptions): Promise<void> => {
    const { robust, epochs } = options;
    if (options.valid && options.test && !robust)
      throw new Error('Without --robust, give --valid or --test, not both.');
    const input = await readLabelled(file, options);
    const study = robust
      ? await readStudy(input, options)
      : { train: labelledPart(input), trusted: NO_ROWS, classes: input.classes };
    const { classes } = study;
    const scoredFile = options.test ?? (robust ? undefined : options.valid);
    const scored = scoredFile && labelledPart(await readLabelled(scoredFile, options, classes));
    const unlabelled = input.texts.filter((_, row) => input.labels[row] === null);
    const settings = { classes, random: new Random(options.seed), epochs, unlabelled };
    const job = terminalJob();

    const trained = await trainOn(await openBase(options), study, settings, options, job);
    for (const [name, bytes] of Object.entries(writeModel(trained.model))) {
      await writeWhole(join(options.out, name), bytes);
    }
    say(`Wrote a model trained on ${plural(trained.rows, 'row')} to ${options.out}.`);
    if (!scored) {
      if (options.valid)
        say(`It has learned from ${options.valid}. To score it, pass other rows with --test.`);
      return;
    }
    const { accuracy, macroF1, rows } = score(
      await trained.predict(scored.texts, job),
      scored.labels,
    );
    say(`Scored ${plural(rows, 'row')} of ${scoredFile}.`);
    const seen = sharedRows(scored.texts, allRows(study).texts).length;
    if (seen > 0)
      say(`The model has learned ${seen} of those or their near-copies, which flatters its score.`);
    console.log(`Accuracy: ${accuracy.toFixed(4)}\nMacro-F1: ${macroF1.toFixed(4)}`);
  });
