/** Getting a model's files: from a site, from the Hub, or from whatever else the host can read. */
import { messageOf } from '../compute/faults';
import type { Job } from '../compute/job';
import type { ModelFiles } from './model';
import { PINNED } from './pinned';

const HUB = 'https://huggingface.co';

export const MODEL_FILES = [
  'config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'sentence_bert_config.json',
  'model.safetensors',
];

/** Gives one of a model's files, or undefined where the model has no such file. */
export type ModelSource = (file: string, job: Job) => Promise<Uint8Array | undefined>;

export async function sha256(content: Uint8Array | string): Promise<string> {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  const digest = await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>);
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Whether these are the pinned bytes. A model that is not pinned always passes. */
export async function isIntact(id: string, file: string, bytes: Uint8Array): Promise<boolean> {
  return !PINNED.has(id) || (await sha256(bytes)) === PINNED.get(id)?.digests[file];
}

export function hubFolder(id: string, hub = HUB): string {
  const revision = PINNED.get(id)?.commit ?? 'main';
  return `${hub.replace(/\/$/, '')}/${id}/resolve/${revision}/`;
}

async function download(url: URL, file: string, job: Job): Promise<Uint8Array | undefined> {
  const stage = `Downloading ${file}`;
  job.onProgress?.({ stage, done: 0, total: 1 });
  const response = await fetch(url, { signal: job.signal });
  if (response.status === 404) return undefined;
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  // A static host may answer for a missing file with its index page.
  if (response.headers.get('content-type')?.includes('text/html')) return undefined;
  const total = Number(response.headers.get('content-length'));
  let done = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      done += chunk.length;
      job.onProgress?.({ stage, done, total: Math.max(done, total) });
      stream.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}

/** The model `id`, as served under the URL `folder`. */
export function webSource(id: string, folder: string): ModelSource {
  return async (file, job) => {
    if (PINNED.has(id) && !PINNED.get(id)?.digests[file]) return undefined;
    const url = new URL(file, folder);
    try {
      const bytes = await download(url, file, job);
      if (bytes && !(await isIntact(id, file, bytes))) throw new Error('it arrived damaged');
      return bytes;
    } catch (error) {
      job.signal?.throwIfAborted();
      const what = `Could not download ${file} of ${id} from ${url.host}`;
      throw new Error(`${what} (${messageOf(error)}). Check the connection and try again.`, {
        cause: error,
      });
    }
  };
}

/** Takes each file from the first source that has it. A failure counts only if none does. */
export function firstOf(...sources: ModelSource[]): ModelSource {
  return async (file, job) => {
    const failures: unknown[] = [];
    for (const source of sources) {
      const bytes = await source(file, job).catch((error: unknown) => void failures.push(error));
      if (bytes) return bytes;
    }
    if (failures.length > 0) throw failures.at(-1);
    return undefined;
  };
}

export async function fetchModel(source: ModelSource, job: Job = {}): Promise<ModelFiles> {
  const files: ModelFiles = {};
  for (const file of MODEL_FILES) files[file] = await source(file, job);
  return files;
}

/** Changes whenever anything that could change an embedding does. */
export async function fingerprint(files: ModelFiles): Promise<string> {
  const digests = await Promise.all(MODEL_FILES.map((file) => sha256(files[file] ?? '')));
  return sha256(digests.join());
}
