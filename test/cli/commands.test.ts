import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import Papa from 'papaparse';
import { afterAll, expect, test } from 'vitest';
import { asCsv, tickets } from '../tickets';

const folder = mkdtempSync(join(tmpdir(), 'winnow-'));
const tiny = resolve('test/reference/tiny-bert');
const [noisy, valid] = [tickets(150, 1, 5), tickets(60, 2)];
writeFileSync(join(folder, 'clean.csv'), asCsv(tickets(150, 1)));
writeFileSync(
  join(folder, 'noisy.csv'),
  asCsv([...noisy, { id: 'x', text: 'no label', label: '' }]),
);
writeFileSync(join(folder, 'valid.csv'), asCsv(valid));
writeFileSync(join(folder, 'plain.jsonl'), '{"text": "my card"}\n{"text": ""}\n');
writeFileSync(join(folder, 'numbered.csv'), 'text,label\none,0\ntwo,1');
mkdirSync(join(folder, 'theirs'));
writeFileSync(join(folder, 'theirs/config.json'), '{}');
afterAll(() => rmSync(folder, { recursive: true }));

function winnow(line, ...more) {
  const env = { ...process.env, WINNOW_CACHE: join(folder, 'cache') };
  const args = [resolve('dist/node/winnow.js'), ...line.split(' '), ...more];
  return spawnSync(process.execPath, args, { cwd: folder, env, encoding: 'utf8' });
}

function succeeds(...args) {
  const { status, stdout, stderr } = winnow(...args);
  expect(status, stderr).toBe(0);
  return stdout;
}

const bytesOf = (name) => readFileSync(join(folder, name));
const rowsOf = (name) =>
  Papa.parse(bytesOf(name).toString(), { header: true, skipEmptyLines: true }).data;

test('inspect', () => {
  expect(succeeds('inspect noisy.csv')).toContain('Rows: 151 (150 labelled)');
  expect(succeeds('inspect plain.jsonl --rows')).toBe(
    '{"text":"my card","label":null}\n{"text":"","label":null}\n',
  );
});

test('embed writes unit-length rows that NumPy can read, through a link too', () => {
  symlinkSync('e.npy', join(folder, 'link.npy'));
  expect(succeeds('embed plain.jsonl --out link.npy --model', tiny)).toBe('');
  const bytes = bytesOf('e.npy');
  const start = 10 + bytes.readUInt16LE(8);
  expect(bytes.toString('latin1', 0, start)).toMatch(/^\x93NUMPY.*'<f4'.*\(2, 36\), } *\n$/s);
  const values = new Float32Array(new Uint8Array(bytes.subarray(start)).buffer);
  expect([start % 64, values.length]).toEqual([0, 72]);
  expect(Math.hypot(...values.subarray(36))).toBeCloseTo(1, 5);
});

test.each(['head', 'finetune'])('train --learner %s, then predict', (learner) => {
  const train = (out, seed) =>
    succeeds(
      `train clean.csv --valid valid.csv --learner ${learner} --seed ${seed} --out ${out} --model`,
      tiny,
    );
  const accuracy = Number(/Accuracy: (\S+)/.exec(train(learner, 1))[1]);
  expect(accuracy).toBeGreaterThan(0.85);

  succeeds(`predict valid.csv --model ${learner} --out p.csv`);
  const rows = rowsOf('p.csv');
  expect(Object.keys(rows[0])).toEqual(['id', 'text', 'label', 'predicted_label', 'confidence']);
  expect(rows.map(({ id }) => id)).toEqual(valid.map(({ id }) => id));
  expect(rows.filter((row) => row.predicted_label === row.label).length / 60).toBeCloseTo(
    accuracy,
    3,
  );

  train('again', 1);
  expect(bytesOf('again/model.safetensors').equals(bytesOf(`${learner}/model.safetensors`))).toBe(
    true,
  );
});

test('value puts the wrong labels lowest', () => {
  succeeds('value noisy.csv --valid valid.csv --method dvrl --out v.csv --model', tiny);
  const rows = rowsOf('v.csv');
  expect(rows.pop()).toEqual({
    id: 'x',
    text: 'no label',
    label: '',
    value: '',
    suggested_label: '',
  });
  const lowest = rows.toSorted((a, b) => a.value - b.value).slice(0, 30);
  const mended = lowest.filter(
    ({ id, label, suggested_label: to }) => label !== to && to === noisy[Number(id)].truth,
  );
  expect(mended.length).toBeGreaterThanOrEqual(24);
});

test.each([
  ['inspect missing.csv', 'no file named missing.csv'],
  ['inspect clean.csv --text words', 'no column named "words"'],
  ['trian clean.csv', 'no command named trian'],
  ['train plain.jsonl --out never', 'Found no labels'],
  ['train clean.csv --out valid.csv', 'is not a folder'],
  ['train clean.csv --out never --seed x', 'whole number'],
  ['train clean.csv --out never --model ./nowhere', 'neither a folder'],
  ['embed clean.csv --out ./clean.csv', 'also an input'],
  ['train clean.csv --out theirs', 'Winnow did not write'],
  ['train clean.csv --valid numbered.csv --out never', 'no training row has: "0", "1"'],
  ['value noisy.csv --out never', '--valid'],
  ['predict clean.csv --out never --model .', 'has no config.json'],
])('%s fails and says why', (line, reason) => {
  const { status, stdout, stderr } = winnow(line);
  expect([status, stdout, existsSync(join(folder, 'never'))]).toEqual([1, '', false]);
  expect(stderr).toContain(reason);
});
