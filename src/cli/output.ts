/** Checks `--out` before the work starts, so that neither an hour's training nor a file is lost. */
import { accessSync, constants, existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export type OutputKind = 'file' | 'folder';

export function checkOutput(path: string, kind: OutputKind, inputs: (string | undefined)[]): void {
  let existing = resolve(path);
  while (!existsSync(existing)) existing = dirname(existing);
  const isNew = existing !== resolve(path);
  const wantsFolder = kind === 'folder' || isNew;
  if (statSync(existing).isDirectory() !== wantsFolder) {
    throw new Error(`Cannot write ${path}: ${existing} is ${wantsFolder ? 'not ' : ''}a folder.`);
  }
  accessSync(existing, constants.W_OK);
  if (isNew) return;

  if (
    inputs.some((input) => input && existsSync(input) && realpathSync(input) === realpathSync(path))
  ) {
    throw new Error(`Cannot write ${path}: it is also an input.`);
  }
  const config = join(path, 'config.json');
  if (existsSync(config) && !readFileSync(config, 'utf8').includes('"winnow"')) {
    throw new Error(`Cannot write ${path}: it holds a config.json that Winnow did not write.`);
  }
}
