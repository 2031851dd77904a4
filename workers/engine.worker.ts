import { expose } from 'comlink';
import { projectEmbeddings, siteModelOf, webModel } from '../src/project/browser-cache';
import { Engine } from '../src/project/engine';
import { workerCompute } from './compute-host';

expose(
  new Engine({
    compute: workerCompute,
    siteModel: siteModelOf,
    model: webModel,
    embeddings: projectEmbeddings,
  }),
);
