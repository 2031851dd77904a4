/** Serves the built site, and its models under models/, to this machine only. */
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';
import { messageOf } from '../../compute/faults';
import { DEFAULT_MODEL, PINNED } from '../../models/pinned';
import { MODEL_FILES } from '../../models/source';
import { modelSource } from './cache';
import { say, terminalJob } from './terminal';

type Middleware = (...args: [...Parameters<RequestListener>, next: () => void]) => void;

/** The site asks models/index.json which model to use. Files come from the Hub as they are needed. */
export function modelRoutes(idOrFolder: string = DEFAULT_MODEL): Middleware {
  const id = idOrFolder === DEFAULT_MODEL ? DEFAULT_MODEL : 'local/model';
  const sources = new Map([...PINNED.keys()].map((pinned) => [pinned, modelSource(pinned)]));
  sources.set(id, modelSource(idOrFolder));
  const underWay = new Map<string, Promise<Uint8Array | undefined>>();
  return (request, response, next) => {
    if (request.url === '/models/index.json') {
      response.setHeader('content-type', 'application/json').end(JSON.stringify({ default: id }));
      return;
    }
    const [path, model, file] = /^\/models\/(.+)\/([^/]+)$/.exec(request.url ?? '') ?? [''];
    const source = sources.get(model);
    if (!source || !MODEL_FILES.includes(file)) return next();
    // A reload during the first download waits for that one, and does not start another.
    const reading =
      underWay.get(path) ?? source(file, terminalJob()).finally(() => underWay.delete(path));
    underWay.set(path, reading);
    reading.then(
      (bytes) =>
        response.writeHead(bytes ? 200 : 404, { 'content-length': bytes?.length ?? 0 }).end(bytes),
      (error: unknown) => {
        say(messageOf(error));
        response.writeHead(502).end();
      },
    );
  };
}

/** Resolves to the site's address. */
export async function serveSite(folder: string, port: number, model?: string): Promise<string> {
  const [models, site] = [modelRoutes(model), sirv(folder, { dev: true, etag: true })];
  const server = createServer((request, response) => {
    // Another name that resolves to this machine would let a stranger's page read a private model.
    if (!/^(localhost|127\.0\.0\.1)(:\d+)?$/.test(request.headers.host ?? '')) {
      response.writeHead(403).end();
    } else {
      models(request, response, () => site(request, response));
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    throw new Error(
      `Port ${port} is in use. Is Winnow already running? Choose another with --port.`,
    );
  });
  return `http://localhost:${(server.address() as AddressInfo).port}/`;
}
