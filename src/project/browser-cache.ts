/** What a browser keeps only to save time: downloaded models, and each project's embeddings. */
import { Dexie, type Table } from 'dexie';
import * as v from 'valibot';
import { DEFAULT_MODEL, PINNED } from '../models/catalogue';
import type { Shelf } from '../models/download';
import { besideSite, keptModel, onHub, unkeptModel } from '../models/hub';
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

const Index = v.object({ default: v.string(), name: v.optional(v.string()) });

export interface SiteModel {
  id: string;
  name: string;
}

/** A site may name another model in models/index.json. */
export async function siteModelOf(site: string): Promise<SiteModel> {
  const index: unknown = await fetch(new URL('models/index.json', site))
    .then((response) => response.json())
    .catch(() => null);
  const { default: id, name = id } = v.is(Index, index) ? index : { default: DEFAULT_MODEL };
  return { id, name };
}

/** A cache that is full or broken costs only another download. */
function shelfOf(id: string): Shelf {
  const keyOf = (name: string): string => (id === DEFAULT_MODEL ? name : `${id}/${name}`);
  const entry = (name: string): Promise<{ bytes: Blob } | undefined> => downloads.get(keyOf(name));
  const ignore = (): undefined => undefined;
  return {
    has: async (name) => !!(await entry(name).catch(ignore)),
    get: (name) =>
      entry(name)
        .then((found) => found && bytesOf(new Blob([found.bytes])))
        .catch(ignore),
    put: (name, bytes) =>
      downloads
        .put({ file: keyOf(name), bytes: new Blob([bytes as BlobPart]) })
        .then(ignore, ignore),
    remove: (name) => downloads.delete(keyOf(name)).catch(ignore),
  };
}

/** Looks in the cache, in models/ beside the site, and on the Hub. The site's own model may be private. */
export function webModel(site: string, id: string, isSitesOwn: boolean): ModelSource {
  const beside = besideSite(id, site);
  return isSitesOwn && !PINNED.has(id)
    ? unkeptModel(id, beside)
    : keptModel(id, [beside, onHub(id)], shelfOf(id));
}
