import { stemOf } from '../../data/item';
import { writeNpy } from '../../data/npy';
import { plural } from '../../data/table';
import { writeWhole } from '../host/files';
import { say, terminalJob } from '../host/terminal';
import { readTexts } from '../input';
import { openBase } from '../model';
import { modelCommand, type ModelOptions } from '../options';

export const embed = modelCommand('embed', 'write a unit-length embedding for each row', {
  kind: 'file',
  description: 'the .npy file to write',
}).action(async (file: string, options: ModelOptions): Promise<void> => {
  const texts = (await readTexts(file, options)).texts.map(stemOf);
  const { embedder } = await openBase(options, texts);
  const { data, rows, columns } = await embedder.embed(texts, terminalJob());
  await writeWhole(options.out, writeNpy(data, rows, columns));
  say(`Wrote ${plural(rows, 'embedding')} to ${options.out}.`);
});
