/** The columns that Winnow adds to a user's rows, the same from the app and the command line. */
import type { AddedColumns } from '../data/writers/layout';
import type { Prediction } from '../evaluation/metrics';
import type { LabelState } from './label-log';
import type { RowValues, SourceRecord, WholeProject } from './records';

/** `guesses` are a model's class names, for the rows that have no label and were not dropped. */
export function labelColumns(
  { labels, decided, dropped }: LabelState,
  classes: readonly string[],
  { columns, rows }: Pick<SourceRecord, 'columns' | 'rows'>,
  guesses?: readonly string[],
): AddedColumns {
  // An export that was opened again still knows where its labels came from.
  const earlier = columns.indexOf('label_source');
  const sources = labels.map((label, row) => {
    if (dropped.has(row)) return 'dropped';
    if (label === null) return guesses ? 'model' : '';
    if (decided.has(row)) return 'person';
    return earlier >= 0 && /^(person|model)$/.test(rows[row][earlier])
      ? rows[row][earlier]
      : 'file';
  });
  const guessOf = (row: number): string => (sources[row] === 'model' ? guesses![row] : '');
  return {
    label: labels.map((label, row) => (label === null ? guessOf(row) : classes[label])),
    label_source: sources,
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

/** All that an export of a project adds. With `fill`, rows that have no label take the prediction. */
export function projectColumns(
  { record, parts }: Omit<WholeProject, 'log'>,
  state: LabelState,
  { predicted, fill }: { predicted?: AddedColumns; fill?: boolean } = {},
): AddedColumns {
  return {
    ...labelColumns(
      state,
      record.classes,
      parts.source,
      fill ? predicted?.predicted_label : undefined,
    ),
    ...predicted,
    ...(parts.values && valuationColumns(parts.values, state.labels, record.classes)),
  };
}
