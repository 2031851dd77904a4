import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { closeSync, existsSync, lstatSync, openSync, readSync, statSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { BLOCK_BYTES, inMemory, type FileBytes } from '../../data/read-table';

export async function readIfThere(path: string): Promise<Uint8Array | undefined> {
  try {
    return await readFile(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

function* blocksOf(path: string): Generator<Uint8Array> {
  const file = openSync(path, 'r');
  try {
    for (;;) {
      const block = new Uint8Array(BLOCK_BYTES);
      const length = readSync(file, block);
      if (length === 0) return;
      yield block.subarray(0, length);
    }
  } finally {
    closeSync(file);
  }
}

/** A large file is left on disk, and read again for each pass. A pipe can be read only once, so it is held. */
export async function openFile(path: string): Promise<FileBytes> {
  if (!existsSync(path)) throw new Error(`There is no file named ${path}.`);
  const facts = statSync(path);
  if (facts.isDirectory()) throw new Error(`${path} is a folder.`);
  if (!facts.isFile() || facts.size <= 4 * BLOCK_BYTES) return inMemory(await readFile(path));
  // Its first lines, and the first that are not UTF-8.
  const lines: Uint8Array[] = [];
  for (const block of blocksOf(path)) {
    const whole = block.subarray(
      lines.length && block.indexOf(10) + 1,
      block.lastIndexOf(10) + 1 || undefined,
    );
    if ((lines.length === 0 || !isUtf8(whole)) && lines.push(whole) > 1) break;
  }
  return { blocks: () => blocksOf(path), sample: Buffer.concat(lines) };
}

/** Writes beside the target and renames, so that nobody ever finds half a file. */
export async function writeWhole(
  path: string,
  content: Uint8Array | string | AsyncIterable<string>,
): Promise<void> {
  // A rename would replace a link, a pipe or a device such as /dev/stdout, and not write to it.
  if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false)
    return writeFile(path, content);
  await mkdir(dirname(path), { recursive: true });
  const draft = `${path}.${randomUUID()}.part`;
  try {
    await writeFile(draft, content);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
