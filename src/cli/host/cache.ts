/** The user's cache folder: downloaded models, embeddings and unfinished comparisons. Safe to delete. */
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { hubFolder, isIntact, webSource, type ModelSource } from '../../models/source';
import type { EmbeddingStore } from '../../training/embedder';
import { readIfThere, writeWhole } from './files';

const CACHE = process.env.WINNOW_CACHE ?? envPaths('winnow', { suffix: '' }).cache;
const HUB_ID = /^\w[\w.-]*\/\w[\w.-]*$/;

export const embeddingFiles: EmbeddingStore = {
  async get(key) {
    const bytes = await readIfThere(join(CACHE, 'embeddings', key));
    return bytes && new Float32Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 2);
  },
  put: (key, { buffer, byteOffset, byteLength }) =>
    writeWhole(join(CACHE, 'embeddings', key), new Uint8Array(buffer, byteOffset, byteLength)),
};

/** A comparison's points are kept until it ends, so that nothing stale outlives a change to Winnow. */
export function unfinishedComparison<Point>(key: string): {
  read: () => Promise<Point[]>;
  write: (points: Point[]) => Promise<void>;
  remove: () => Promise<void>;
} {
  const path = join(CACHE, 'comparisons', `${key}.json`);
  return {
    async read() {
      const bytes = await readIfThere(path);
      return bytes ? (JSON.parse(new TextDecoder().decode(bytes)) as Point[]) : [];
    },
    write: (points) => writeWhole(path, JSON.stringify(points)),
    remove: () => rm(path, { force: true }),
  };
}

function cachedHubSource(id: string): ModelSource {
  const hub = webSource(id, hubFolder(id, process.env.HF_ENDPOINT));
  const pathOf = (file: string): string => join(CACHE, 'models', id, file);
  return async (file, job) => {
    const cached = await readIfThere(pathOf(file));
    if (cached && (await isIntact(id, file, cached))) return cached;
    // An empty marker records an optional file that the model lacks, so later runs need no network.
    if (existsSync(pathOf(`${file}.absent`))) return undefined;
    const bytes = await hub(file, job);
    if (bytes) await writeWhole(pathOf(file), bytes);
    else if (file === 'config.json') throw new Error(`${id} is neither a folder nor a Hub model.`);
    else if (file.endsWith('_config.json')) await writeWhole(pathOf(`${file}.absent`), '');
    return bytes;
  };
}

/** A folder if there is one by that name, and otherwise a model on the Hugging Face Hub. */
export function modelSource(idOrFolder: string): ModelSource {
  if (existsSync(idOrFolder)) return (file) => readIfThere(join(idOrFolder, file));
  if (HUB_ID.test(idOrFolder)) return cachedHubSource(idOrFolder);
  throw new Error(`${idOrFolder} is neither a folder nor a Hub id such as owner/name.`);
}
