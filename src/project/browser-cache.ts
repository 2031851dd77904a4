/** What a browser keeps only to save time: downloaded models, and each project's embeddings. */
import { Dexie, type Table } from 'dexie';
import * as v from 'valibot';
import { DEFAULT_MODEL, PINNED } from '../models/pinned';
import { firstOf, hubFolder, isIntact, webSource } from '../models/source';
import type { ModelSource } from '../models/source';
import type { EmbeddingStore } from '../training/embedder';
import { bytesOf } from './blobs';

const database = new Dexie('winnow-cache');
database.version(1).stores({ embeddings: '[project+key], project', downloads: 'file' });
const embeddings: Table<{ project: string; key: string; values: Float32Array }, [string, string]> =
  database.table('embeddings');
/** As blobs, since Chrome may refuse any other value above 127 MiB. */
const downloads: Table<{ file: string; bytes: Blob }, string> = database.table('downloads');

export function projectEmbeddings(project: string): EmbeddingStore {
  return {
    get: async (key) => (await embeddings.get([project, key]))?.values,
    put: async (key, values) => void (await embeddings.put({ project, key, values })),
  };
}

export async function forgetEmbeddings(project: string): Promise<void> {
  await embeddings.where({ project }).delete();
}

/** A site may name another model in models/index.json. */
export async function modelIdOf(site: string): Promise<string> {
  const index: unknown = await fetch(new URL('models/index.json', site))
    .then((response) => response.json())
    .catch(() => null);
  return v.is(v.object({ default: v.string() }), index) ? index.default : DEFAULT_MODEL;
}

/** Looks in models/ beside the site. A pinned model may also come from the cache or the Hub. */
export function siteModel(site: string, id: string): ModelSource {
  const beside = webSource(id, new URL(`models/${id}/`, site).href);
  if (!PINNED.has(id)) return beside;
  const web = firstOf(beside, webSource(id, hubFolder(id)));
  return async (file, job) => {
    const key = id === DEFAULT_MODEL ? file : `${id}/${file}`;
    const cached = await downloads
      .get(key)
      .then((entry) => entry && bytesOf(new Blob([entry.bytes])))
      .catch(() => undefined);
    if (cached && (await isIntact(id, file, cached))) return cached;
    const bytes = await web(file, job);
    // A full cache costs only another download.
    if (bytes)
      await downloads
        .put({ file: key, bytes: new Blob([bytes as BlobPart]) })
        .catch(() => undefined);
    return bytes;
  };
}
