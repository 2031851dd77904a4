/** The two learners behind one interface. */
import type { Matrix } from '../compute/arrays';
import type { Job } from '../compute/job';
import type { Random } from '../compute/random';
import type { Learner } from '../models/config';
import { classProbabilities } from '../models/head';
import { readModel, type Model, type ModelFiles, type TrainedModel } from '../models/model';
import { fingerprint } from '../models/source';
import { fitTunedHead } from './cross-validation';
import { Embedder, type EmbeddingStore } from './embedder';
import { requireTwoClasses, type LabelledTexts } from './examples';
import { predict } from './features';
import { DEFAULT_RECIPE, finetune } from './finetune';

/** The pretrained model that learners start from, with its cached embeddings. */
export interface Base {
  model: Model;
  embedder: Embedder;
}

export async function loadBase(files: ModelFiles, store: EmbeddingStore): Promise<Base> {
  const model = readModel(files);
  return { model, embedder: new Embedder(model, await fingerprint(files), store) };
}

export interface TrainingSettings {
  classes: string[];
  random: Random;
  /** For fine-tuning. */
  epochs?: number;
}

export interface Trained {
  model: TrainedModel;
  predict(texts: readonly string[], job: Job): Promise<Matrix>;
}

type Train = (
  base: Base,
  examples: LabelledTexts,
  settings: TrainingSettings,
  job: Job,
) => Promise<Trained>;

export const TRAIN: Record<Learner, Train> = {
  async head({ model, embedder }, examples, { classes, random }, job) {
    requireTwoClasses(examples.labels);
    const embedded = await embedder.embedLabelled(examples, job);
    const head = await fitTunedHead(embedded, classes.length, random, job);
    return {
      model: { ...model, classifier: { learner: 'head', classes, head } },
      predict: async (texts, later) => classProbabilities(head, await embedder.embed(texts, later)),
    };
  },

  async finetune(base, examples, { classes, random, epochs }, job) {
    const recipe = { ...DEFAULT_RECIPE, epochs };
    const model = await finetune(base.model, examples, { classes, recipe, random }, job);
    return { model, predict: (texts, later) => predict(model, texts, later) };
  },
};
