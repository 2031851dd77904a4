/** A data set's health in words, the same on the page and in a terminal. */
import { plural } from '../data/table';
import { SMALLEST_CLASS } from '../valuation/study';
import type { Health } from '../valuation/health';

export interface HealthFinding {
  headline: string;
  advice: string;
  /** The rows concerned, each with what is to be said of it. */
  rows: { row: number; note: string }[];
}

/** Only the checks that found something. `testName` is that of the test file. */
export function healthFindings(
  { conflicts, outliers, tinyClasses, shared }: Health,
  {
    labels,
    classes,
    testName,
  }: { labels: readonly (number | null)[]; classes: readonly string[]; testName?: string },
): HealthFinding[] {
  const labelOf = (row: number): string =>
    labels[row] === null ? 'no label' : classes[labels[row]];
  const labelled = (row: number): HealthFinding['rows'][number] => ({ row, note: labelOf(row) });
  const tiny = new Set<number | null>(tinyClasses.map(({ label }) => label));
  return [
    {
      headline: `${plural(conflicts.length, 'text')} repeated with different labels`,
      advice: 'At most one of the labels is right, unless the classes overlap.',
      rows: conflicts.flat().map(labelled),
    },
    {
      headline: `${plural(outliers.length, 'row')} unlike any other`,
      advice: 'They may be from another source, or fit none of the classes.',
      rows: outliers.map(labelled),
    },
    {
      headline: `${plural(tinyClasses.length, 'label')} on fewer than ${SMALLEST_CLASS} rows`,
      advice: 'No model can learn so small a class. It may be a misspelling of another.',
      rows: [...labels.keys()].filter((row) => tiny.has(labels[row])).map(labelled),
    },
    {
      headline: `${plural(shared.length, 'row')} also in ${testName}`,
      advice: 'A model that has learned them will score too well on that file.',
      rows: shared.map(({ row }) => labelled(row)),
    },
  ].filter(({ rows }) => rows.length > 0);
}
