import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { jsonBytes } from '../../src/models/json';
import { readModel, readTrainedModel, writeModel } from '../../src/models/model';
import { readSafetensors, writeSafetensors } from '../../src/models/safetensors';
import { DEFAULT_MODEL } from '../../src/models/pinned';
import { fingerprint, firstOf, hubFolder, webSource } from '../../src/models/source';
import { weightTensors } from '../../src/models/weights';
import { tinyFiles } from './setup';

const files = await tinyFiles();
const model = readModel(files);
const tensors = weightTensors(model.config, model.weights);
const json = (name, from = files) => JSON.parse(Buffer.from(from[name]).toString());
const withConfig = (changes) => ({
  ...files,
  'config.json': jsonBytes({ ...json('config.json'), ...changes }),
});
const withTensors = (entries) => ({
  ...files,
  'model.safetensors': writeSafetensors(new Map(entries)),
});

describe('model files', () => {
  const head = {
    headWeight: Float32Array.from({ length: 72 }, (_, at) => at),
    headBias: Float32Array.of(1, 2),
  };
  const classifier = { learner: 'finetune', classes: ['no', 'yes'], head };
  const written = writeModel({ ...model, classifier });

  test("an export holds the publisher's tensors bit for bit, and reads back", () => {
    const [ours, theirs] = [written, files].map((each) =>
      readSafetensors(each['model.safetensors']),
    );
    for (const [name] of tensors) expect(ours(name)).toEqual(theirs(name));
    expect(ours('winnow_head.weight').shape).toEqual([2, 36]);
    expect(json('config.json', written).id2label).toEqual({ 0: 'no', 1: 'yes' });
    expect(readTrainedModel(written).classifier).toEqual(classifier);
  });

  test('older tensor names are read', () => {
    const old = (name) =>
      `bert.${name.replace('Norm.weight', 'Norm.gamma').replace('Norm.bias', 'Norm.beta')}`;
    expect(
      readModel(withTensors(tensors.map(([name, tensor]) => [old(name), tensor]))).weights,
    ).toEqual(model.weights);
  });

  test.each([
    ['this is "roberta"', withConfig({ model_type: 'roberta' })],
    ['hidden_act', withConfig({ hidden_act: 'relu' })],
    ['config.json implies [40, 36]', withConfig({ intermediate_size: 40 })],
    ['newer Winnow', withConfig({ winnow: { format: 3 } })],
    ['no tensor named embeddings.word_embeddings.weight', withTensors(tensors.slice(1))],
    ['cut off', { ...files, 'model.safetensors': files['model.safetensors'].subarray(0, 50_000) }],
    ['has no tokenizer.json', { ...files, 'tokenizer.json': undefined }],
    ['no classes to predict', files],
  ])('a refusal says: %s', (reason, broken) =>
    expect(() => readTrainedModel(broken)).toThrow(reason),
  );

  test('the fingerprint follows the files', async () => {
    expect(await fingerprint(withConfig({ layer_norm_eps: 1e-5 }))).not.toBe(
      await fingerprint(files),
    );
  });
});

describe('the tokenizer', () => {
  test('keeps the closing token when it cuts', () => {
    const ids = model.tokenizer.encode('refund '.repeat(100));
    expect([ids.length, ids[0], ids.at(-1)]).toEqual([48, 2, 3]);
  });

  test('splits words into pieces when its file names no type', () => {
    const file = json('tokenizer.json');
    delete file.model.type;
    expect(
      readModel({ ...files, 'tokenizer.json': jsonBytes(file) }).tokenizer.encode('ab'),
    ).toEqual([2, 5, 46, 3]);
  });
});

describe('downloads, from a stand-in for the Hub', () => {
  const server = createServer(({ url }, response) => {
    if (url.startsWith('/index/')) response.setHeader('content-type', 'text/html').end('<html>');
    else if (url.startsWith('/busy/')) response.writeHead(503).end();
    else if (url.startsWith('/cut/'))
      response.writeHead(200, { 'content-length': 99 }).write('x', () => response.destroy());
    else if (url.endsWith('/config.json')) response.end('{}');
    else response.writeHead(404).end();
  });
  const origin = () => `http://127.0.0.1:${server.address().port}`;
  const at = (folder) => webSource('a/b', `${origin()}/${folder}/`);
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => server.close());

  test('an index page or a failure passes the turn to the next source', async () => {
    const seen = [];
    const source = firstOf(at('index'), at('busy'), at('hub'));
    const bytes = await source('config.json', { onProgress: ({ done }) => seen.push(done) });
    expect([Buffer.from(bytes).toString(), seen]).toEqual(['{}', [0, 0, 0, 2]]);
    expect(await at('hub')('other.json', {})).toBeUndefined();
  });

  test('failures name the file and the cause', async () => {
    await expect(firstOf(at('busy'), at('index'))('config.json', {})).rejects.toThrow(
      /config.json.*503/,
    );
    await expect(at('cut')('config.json', {})).rejects.toThrow('Could not download config.json');
  });

  test('the default model must be the pinned bytes', async () => {
    const source = webSource(DEFAULT_MODEL, hubFolder(DEFAULT_MODEL, origin()));
    await expect(source('config.json', {})).rejects.toThrow('damaged');
  });
});
