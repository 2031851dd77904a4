/** The columns that Winnow adds to a user's rows, the same from the app and the command line. */
import type { Prediction } from '../evaluation/metrics';
import type { LabelState } from './label-log';
import type { RowValues } from './records';

export type AddedColumns = Record<string, string[]>;

export function labelColumns(
  { labels, decided, dropped }: LabelState,
  classes: readonly string[],
): AddedColumns {
  const sourceOf = (label: number | null, row: number): string => {
    if (label === null) return dropped.has(row) ? 'dropped' : '';
    return decided.has(row) ? 'person' : 'file';
  };
  return {
    label: labels.map((label) => (label === null ? '' : classes[label])),
    label_source: labels.map(sourceOf),
  };
}

export function predictionColumns(
  predictions: readonly Prediction[],
  classes: readonly string[],
): AddedColumns {
  return {
    predicted_label: predictions.map(({ label }) => classes[label]),
    confidence: predictions.map(({ confidence }) => confidence.toFixed(6)),
  };
}

/** Eight decimals, or more for a small value. Never an exponent, which `sort -n` misreads. */
function decimal(value: number): string {
  const zeros = value === 0 ? 0 : -1 - Math.floor(Math.log10(Math.abs(value)));
  return value.toFixed(8 + Math.min(Math.max(zeros, 0), 20));
}

/** A value is a verdict on a label, so a row whose label has changed since gets none. */
export function valuationColumns(
  { rows, labels, values, suggestions }: RowValues,
  currentLabels: readonly (number | null)[],
  classes: readonly string[],
): AddedColumns {
  const blank = (): string[] => currentLabels.map(() => '');
  const columns = { value: blank(), suggested_label: blank() };
  rows.forEach((row, at) => {
    if (labels[at] !== currentLabels[row]) return;
    columns.value[row] = decimal(values[at]);
    columns.suggested_label[row] = classes[suggestions[at]];
  });
  return columns;
}
