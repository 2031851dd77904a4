/** Labelling a file with a trained model, a few rows at a time. */
import { messageOf } from '../compute/faults';
import type { Job } from '../compute/job';
import type { ColumnChoice } from '../data/columns';
import { toDataset, type Dataset } from '../data/dataset';
import { batchesOf, type TableStream } from '../data/table';
import { writeCsv } from '../data/write-csv';
import { likeliest } from '../evaluation/metrics';
import type { TrainedModel } from '../models/model';
import type { Running } from '../training/features';
import { predictionColumns } from './export';

const ROWS_AT_ONCE = 512;

export type Rows = Pick<TableStream, 'columns' | 'rows' | 'count'>;

function textsOf(rows: string[][], choice: ColumnChoice, before: number): Dataset {
  try {
    return toDataset({ rows }, { ...choice, label: null });
  } catch (error) {
    const place = before > 0 ? `Counting from after row ${before}: ` : '';
    throw new Error(place + messageOf(error), { cause: error });
  }
}

/** Yields the CSV in parts. `tally` counts the rows that are longer than the model's length. */
export async function* predictedCsv(
  running: Running<TrainedModel>,
  table: Rows,
  choice: ColumnChoice,
  tally: { tooLong: number },
  job: Job,
): AsyncGenerator<string> {
  const { tokenizer, classifier } = running.model;
  let before = 0;
  for (const rows of batchesOf(table.rows(), ROWS_AT_ONCE)) {
    const { texts, classes } = textsOf(rows, choice, before);
    const probabilities = await running.predict(texts, {
      signal: job.signal,
      onProgress: (progress) =>
        job.onProgress?.({
          ...progress,
          total: table.count,
          done: before + (rows.length * progress.done) / progress.total,
        }),
    });
    tally.tooLong += texts.filter((text) => tokenizer.isTooLong(text)).length;
    const added = predictionColumns(
      likeliest(probabilities),
      choice.options ? classes : classifier.classes,
    );
    yield writeCsv({ columns: table.columns, rows }, added, before === 0);
    before += rows.length;
  }
}
