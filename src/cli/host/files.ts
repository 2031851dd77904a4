import { randomUUID } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

export async function readIfThere(path: string): Promise<Uint8Array | undefined> {
  try {
    return await readFile(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** Writes beside the target and renames, so that nobody ever finds half a file. */
export async function writeWhole(path: string, content: Uint8Array | string): Promise<void> {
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
