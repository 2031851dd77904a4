/** Time and peak memory of reading and writing each format, at two sizes. `npm run bench:files -- [ROWS ROWS]` */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT, setUp } from '../scripts/setup.js';
import { madeUpRows } from './rows.js';

setUp(['winnow', 'site']);
const folder = mkdtempSync(join(tmpdir(), 'winnow-'));
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [20_000, 200_000];
const PEAK =
  'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

/** @type {(from: string, to: string) => { seconds: number, megabytes: number }} */
function convert(from, to) {
  const started = performance.now();
  const args = ['--import', PEAK, join(ROOT, 'dist/node/winnow.js'), 'export', from, '--out', to];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: folder,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(stderr);
  return { seconds: (performance.now() - started) / 1000, megabytes: Number(stdout) / 1000 };
}

/** @type {Record<string, ReturnType<typeof convert>[]>} */
const results = {};
for (const size of sizes) {
  const rows = madeUpRows(size, 40);
  writeFileSync(join(folder, 'f.json'), JSON.stringify(rows));
  const jobs = [
    ['f.json', 'f.csv'],
    ...['jsonl', 'parquet', 'xlsx'].map((ending) => ['f.csv', `f.${ending}`]),
    ...['csv', 'jsonl', 'parquet', 'xlsx'].map((ending) => [`f.${ending}`, 'out.csv']),
  ];
  for (const [from, to] of jobs)
    (results[`${from} to ${to}`.replace(/\w+\./g, '')] ??= []).push(convert(from, to));
  console.log(
    `${size} rows are ${Math.round(statSync(join(folder, 'f.csv')).size / 1e6)} MB of CSV.`,
  );
}
for (const [job, runs] of Object.entries(results)) {
  const cells = runs.map(
    ({ seconds, megabytes }) => `${seconds.toFixed(1)} s, ${Math.round(megabytes)} MB`,
  );
  console.log(
    [job, ...cells, `${(runs[runs.length - 1].seconds / runs[0].seconds).toFixed(1)}x`].join('\t'),
  );
}
rmSync(folder, { recursive: true });
