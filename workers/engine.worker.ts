import { expose } from 'comlink';
import { modelIdOf, projectEmbeddings, siteModel } from '../src/project/browser-cache';
import { Engine } from '../src/project/engine';
import { workerCompute } from './compute-host';

expose(
  new Engine({
    compute: workerCompute,
    modelId: modelIdOf,
    model: siteModel,
    embeddings: projectEmbeddings,
  }),
);
