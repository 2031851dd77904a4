import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Plugin } from 'vite';
import { emailSample } from './email-sample.ts';

const require = createRequire(import.meta.url);

/**
 * @xenova/transformers' tokenizers import ONNX Runtime and Node's file system, to return tensors
 * and to fetch models. Winnow uses neither, so both imports are cut off where they start.
 */
export function withoutOnnx(): Plugin {
  const replacements: Record<string, string> = {
    'backends/onnx.js': 'export const ONNX = { Tensor: class {} };',
    'utils/hub.js': 'export const getModelJSON = undefined;',
  };
  return {
    name: 'without-onnx',
    enforce: 'pre',
    config: () => ({ optimizeDeps: { exclude: ['@xenova/transformers'] } }),
    load: (id) => replacements[/@xenova\/transformers\/src\/([^?]+)/.exec(id)?.[1] ?? ''],
  };
}

export function wasmBesideBundle(): Plugin {
  const fileName = 'tfjs-backend-wasm-simd.wasm';
  return {
    name: 'wasm-beside-bundle',
    generateBundle(): void {
      const source = readFileSync(
        require.resolve(`@tensorflow/tfjs-backend-wasm/dist/${fileName}`),
      );
      this.emitFile({ type: 'asset', fileName, source });
    },
  };
}

export function samples(): Plugin {
  const fileName = 'samples/emails.csv';
  return {
    name: 'samples',
    async generateBundle(): Promise<void> {
      this.emitFile({ type: 'asset', fileName, source: await emailSample() });
    },
    configureServer({ middlewares }): void {
      middlewares.use(`/${fileName}`, (_request, response, next) => {
        emailSample().then((csv) => response.end(csv), next);
      });
    },
  };
}

/** Gives the dev server the models/ folder that `winnow` serves. */
export function devModels(): Plugin {
  return {
    name: 'dev-models',
    async configureServer(server): Promise<void> {
      const loaded = await server.ssrLoadModule('/src/cli/host/model-routes.ts');
      server.middlewares.use(
        (loaded as typeof import('../src/cli/host/model-routes')).modelRoutes(),
      );
    },
  };
}
