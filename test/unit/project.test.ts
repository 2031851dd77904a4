import { expect, test } from 'vitest';
import { asTrustedFile, checkedClasses } from '../../src/project/classes';
import { labelColumns, valuationColumns } from '../../src/project/export';
import { isTrusted, replay } from '../../src/project/label-log';

const label = (row, to, trusted = false) => ({
  kind: 'label',
  row,
  classes: [to],
  trusted,
  pickedBy: 'random',
});
const after = (...decisions) =>
  replay(
    { labels: [0, null, null] },
    decisions.map((decision, id) => ({ ...decision, id })),
    2,
  );

test('undo steps back through the log to the file', () => {
  const log = [label(0, 1, true), label(0, 2), { kind: 'undo', target: 1 }];
  expect(after(...log.slice(0, 2)).labels).toEqual([2, null, null]);
  expect(after(...log)).toMatchObject({ labels: [1, null, null], last: { id: 0 } });
  expect(isTrusted(after(...log), 0)).toBe(true);
  expect(after(...log, { kind: 'undo', target: 0 })).toMatchObject({
    labels: [0, null, null],
    last: undefined,
  });
});

test('skipped rows come back, and that too can be undone', () => {
  const log = [{ kind: 'skip', row: 1 }, { kind: 'unskip-all' }, { kind: 'undo', target: 1 }];
  expect([1, 2, 3].map((length) => after(...log.slice(0, length)).skipped.size)).toEqual([1, 0, 1]);
});

test('exports say where each label came from, and give no value for a changed label', () => {
  expect(labelColumns(after(label(2, 1)), ['a', 'b'], { columns: [], rows: [] })).toEqual({
    label: ['a', '', 'b'],
    label_source: ['file', '', 'person'],
  });
  const valued = { rows: [1, 2], labels: [0, 0], values: [0.25, 0.1], suggestions: [1, 1] };
  expect(valuationColumns(valued, [null, 0, 1], ['a', 'b'])).toEqual({
    value: ['', '0.25000000', ''],
    suggested_label: ['', 'b', ''],
  });
});

test('classes need distinct names', () => {
  expect(checkedClasses([' a  b ', 'c'])).toEqual(['a b', 'c']);
  expect(() => checkedClasses(['Spam', 'spam '])).toThrow('already');
  expect(() => checkedClasses(['a', ' '])).toThrow('needs a name');
  expect(() => checkedClasses(['a'])).toThrow('two classes');
});

test("a trusted file may use the file's names or the user's, and no others", () => {
  const project = { classes: ['ham', 'spam'], fileClasses: ['0', '1'] };
  const dataset = (classes) => ({ texts: ['x', 'y', 'z'], labels: [0, null, 1], classes });
  expect(asTrustedFile('t', dataset(['1', 'HAM']), project)).toEqual({
    name: 't',
    texts: ['x', 'z'],
    labels: [1, 0],
  });
  expect(() => asTrustedFile('t', dataset(['1', 'eggs']), project)).toThrow('"eggs"');
});
