import { Option } from 'commander';
import { range } from '../../compute/arrays';
import { describeTime } from '../../compute/job';
import { labelledPart } from '../../data/dataset';
import { plural } from '../../data/table';
import {
  checkValuePlan,
  compareValues as run,
  compareValuesSeconds,
} from '../../experiments/values/compare-values';
import { completeData, type ValueData } from '../../experiments/values/conditions';
import {
  DEFAULT_METHODS,
  DEFAULT_NOISE,
  DEFAULT_VALUE_SEEDS,
  EXPERIMENTS,
  INSPECTED,
  parseRate,
  parseSweep,
  REMOVED,
  withCompanions,
  type Experiment,
  type Sweep,
  type ValuePlan,
} from '../../experiments/values/plan';
import { LEARNERS, type Learner } from '../../models/config';
import { valuesComparisonText } from '../../reports/values-comparison-text';
import type { LabelledTexts } from '../../training/examples';
import {
  METHOD_FACTS,
  METHOD_NAMES,
  type MethodName,
  type ValuationOptions,
} from '../../valuation/catalogue';
import { NO_ROWS } from '../../valuation/study';
import { say, terminalJob } from '../host/terminal';
import { openBase, readLabelled, readTruth } from '../input';
import {
  checked,
  computeCommand,
  encoderOption,
  someOf,
  wholeNumber,
  type ComputeOptions,
  type FileOptions,
} from '../options';
import { checkValuationOptions, withValuationOptions } from '../valuing';

interface Options extends ComputeOptions, ValuationOptions {
  model: string;
  valid?: string | false;
  test?: string;
  truth?: string;
  method?: MethodName[];
  experiment?: Experiment[];
  noise?: number;
  sweep?: Sweep;
  seeds: number;
  learner: Learner;
  estimate?: boolean;
  json?: boolean;
}

export async function readValueData(
  file: string,
  options: Pick<Options, 'valid' | 'test' | 'truth' | 'seed'> & FileOptions,
): Promise<ValueData> {
  const input = await readLabelled(file, options);
  const train = labelledPart(input);
  let { classes } = input;
  const second = async (path: string | undefined): Promise<LabelledTexts | undefined> => {
    if (!path) return undefined;
    const other = await readLabelled(path, options, classes);
    classes = other.classes;
    return labelledPart(other);
  };
  const trusted = options.valid === false ? NO_ROWS : await second(options.valid);
  const test = await second(options.test);
  const known = options.truth ? await readTruth(options.truth, input, classes) : undefined;
  const truth = known && train.rows.map((row, at) => known.labels[row] ?? train.labels[at]);
  return completeData(
    { train, trusted, test, truth, classes: known?.classes ?? classes },
    options.seed,
  );
}

function planOf(options: Options): ValuePlan {
  const { finetune, predictor, steps, sweep, learner } = options;
  const usual = DEFAULT_METHODS.filter(
    (name) => options.valid !== false || !METHOD_FACTS[name].needsTrusted,
  );
  return {
    methods: options.method ?? usual,
    experiments: options.experiment ?? [...EXPERIMENTS],
    seeds: range(options.seeds).map((at) => options.seed + at),
    noise: options.noise ?? (options.truth ? 0 : DEFAULT_NOISE),
    ...{ sweep, learner, finetune, predictor, steps },
  };
}

export const compareValues = withValuationOptions(
  computeCommand(
    'compare-values',
    'give a labelled file wrong labels, and see which method finds them',
  )
    .option('--valid <file>', 'trusted rows (default: taken out of the file)')
    .option('--no-valid', 'use no trusted rows')
    .option('--test <file>', 'rows to score models on (default: taken out of the file)')
    .option('--truth <file>', "the true labels, row for row, if some of the file's own are wrong")
    .option(
      '--method <a,b>',
      `of ${METHOD_NAMES.join(', ')}, or all (default: ${DEFAULT_METHODS.join(',')})`,
      someOf(METHOD_NAMES),
    )
    .option(
      '--experiment <a,b>',
      `of ${EXPERIMENTS.join(', ')} (default: all)`,
      someOf(EXPERIMENTS),
    )
    .option(
      '--noise <share>',
      `of the labels to change (default: ${DEFAULT_NOISE}, or 0 with --truth)`,
      checked(parseRate),
    )
    .option(
      '--sweep <name[=a,b]>',
      'repeat at several levels of noise, length (in words) or size (in rows)',
      checked((text) => parseSweep(...(text.toLowerCase().split('=') as [string, string?]))),
    )
    .option(
      '--seeds <n>',
      'how many seeds, from --seed on',
      wholeNumber(1, 1000),
      DEFAULT_VALUE_SEEDS,
    )
    .addOption(
      new Option('--learner <name>', 'for robust learning').choices(LEARNERS).default('head'),
    )
    .addOption(encoderOption()),
)
  .option('--estimate', 'say how long it will take, and stop')
  .option('--json', 'print {"trials": [{"method", "seed", "level", "found", "accuracy", ...}]}')
  .action(async (file: string, options: Options): Promise<void> => {
    const plan = planOf(options);
    checkValuationOptions(plan.methods, plan);
    const data = await readValueData(file, options);
    checkValuePlan(data, plan);
    const [train, trusted, test] = [data.train, data.trusted, data.test].map(
      ({ labels }) => labels.length,
    );
    say(`Valuing ${plural(train, 'row')}, with ${trusted} trusted and ${test} for testing.`);
    const [base, job] = [await openBase(options), terminalJob()];
    const time = describeTime(await compareValuesSeconds(base, data, plan, job));
    const forecast = `Comparing ${withCompanions(plan.methods).join(', ')} will take about ${time}.`;
    if (options.estimate) return console.log(forecast);
    say(forecast);

    const trials = await run(base, data, plan, job);
    (options.json ? say : console.log)(valuesComparisonText(trials, plan));
    if (options.json)
      console.log(JSON.stringify({ inspected: INSPECTED, removed: REMOVED, trials }));
  });
