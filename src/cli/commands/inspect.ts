import { labelledPart } from '../../data/dataset';
import { classCounts } from '../../training/examples';
import { readInput } from '../input';
import { fileCommand, type FileOptions } from '../options';

export const inspect = fileCommand('inspect', 'show what is read from a file')
  .option('--rows', 'print each row as {"text", "label"}, one a line')
  .action(async (file: string, options: FileOptions & { rows?: boolean }): Promise<void> => {
    const input = await readInput(file, options);
    const { table, columns, texts, labels, classes } = input;
    if (options.rows) {
      labels.forEach((label, row) => {
        console.log(
          JSON.stringify({ text: texts[row], label: label === null ? null : classes[label] }),
        );
      });
      return;
    }
    const labelled = labelledPart(input).labels;
    const counts = classCounts(labelled, classes.length);
    console.log(`Rows: ${texts.length} (${labelled.length} labelled)`);
    console.log(`Columns: ${table.columns.join(', ')}`);
    console.log(`Text column: ${table.columns[columns.text]}`);
    console.log(`Label column: ${columns.label === null ? 'none' : table.columns[columns.label]}`);
    console.log(`Classes: ${classes.length}`);
    classes.forEach((name, label) => console.log(`  ${name}: ${counts[label]}`));
  });
