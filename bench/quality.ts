/**
 * How well wrong labels are found. Each folder holds train.csv, valid.csv and truth.csv, whose
 * `true_label` column only scores the rankings. `npm run quality -- [--seeds N] FOLDER...`
 */
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { openBase, readInput, readLabelled } from '../src/cli/input';
import { range, rowOf, type Matrix } from '../src/compute/arrays';
import { Random } from '../src/compute/random';
import { labelledPart } from '../src/data/dataset';
import { DEFAULT_MODEL } from '../src/models/pinned';
import { dvrl } from '../src/valuation/dvrl/dvrl';
import { labelPosterior } from '../src/valuation/label-posterior';

/** The share of the wrong labels that lie in the lowest-valued fifth. */
function found(values: readonly number[], wrong: readonly boolean[]): string {
  const lowest = range(values.length)
    .sort((a, b) => values[a] - values[b])
    .slice(0, Math.round(values.length / 5));
  return (lowest.filter((row) => wrong[row]).length / wrong.filter(Boolean).length).toFixed(3);
}

const { values: flags, positionals: folders } = parseArgs({
  options: { seeds: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const { embedder } = await openBase({ model: DEFAULT_MODEL, backend: 'auto' });

console.log(['data', 'seed', 'control', 'prior', 'dvrl', 'seconds'].join('\t'));
for (const folder of folders) {
  const input = await readLabelled(join(folder, 'train.csv'), {});
  const valid = await readLabelled(join(folder, 'valid.csv'), {}, input.classes);
  const truth = await readInput(join(folder, 'truth.csv'), { text: 'true_label' });
  const train = await embedder.embedLabelled(labelledPart(input), {});
  const trusted = await embedder.embedLabelled(labelledPart(valid), {});
  const wrong = train.labels.map((label, row) => input.classes[label] !== truth.texts[row]);
  const ofOwnLabel = (chances: Matrix): number[] =>
    train.labels.map((label, row) => rowOf(chances, row)[label]);

  for (const seed of range(Number(flags.seeds))) {
    const task = { train, trusted, classes: valid.classes };
    const { control, posterior } = await labelPosterior({ ...task, random: new Random(seed) }, {});
    const started = performance.now();
    const { values } = await dvrl({ ...task, random: new Random(seed) }, {});
    const seconds = ((performance.now() - started) / 1000).toFixed(0);
    const shares = [ofOwnLabel(control), ofOwnLabel(posterior), values].map((by) =>
      found(by, wrong),
    );
    console.log([basename(folder), seed, ...shares, seconds].join('\t'));
  }
}
process.exit(0);
