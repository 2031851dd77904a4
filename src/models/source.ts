/** Getting a model's files: from a site, from the Hub, or from whatever else the host can read. */
import { messageOf } from '../compute/faults';
import type { Job } from '../compute/job';
import type { ModelFiles } from './model';

export const DEFAULT_MODEL = 'sentence-transformers/all-MiniLM-L6-v2';
const HUB = 'https://huggingface.co';

export const MODEL_FILES = [
  'config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'sentence_bert_config.json',
  'model.safetensors',
];

const DEFAULT_MODEL_COMMIT = '1110a243fdf4706b3f48f1d95db1a4f5529b4d41';
const DEFAULT_MODEL_DIGESTS: Record<string, string> = {
  'config.json': '953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41',
  'tokenizer.json': 'be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037',
  'tokenizer_config.json': 'acb92769e8195aabd29b7b2137a9e6d6e25c476a4f15aa4355c233426c61576b',
  'sentence_bert_config.json': 'fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7',
  'model.safetensors': '53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db',
};

/** Gives one of a model's files, or undefined where the model has no such file. */
export type ModelSource = (file: string, job: Job) => Promise<Uint8Array | undefined>;

export async function sha256(content: Uint8Array | string): Promise<string> {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  const digest = await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>);
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Whether these are the pinned bytes. Only the default model is pinned; others always pass. */
export async function isIntact(id: string, file: string, bytes: Uint8Array): Promise<boolean> {
  return id !== DEFAULT_MODEL || (await sha256(bytes)) === DEFAULT_MODEL_DIGESTS[file];
}

export function hubFolder(id: string, hub = HUB): string {
  const revision = id === DEFAULT_MODEL ? DEFAULT_MODEL_COMMIT : 'main';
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
