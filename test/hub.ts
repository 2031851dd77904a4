import { readFileSync } from 'node:fs';

const parquet = (name) => readFileSync(`test/reference/files/${name}.parquet`);
const enron = (word) =>
  JSON.stringify({ subject: 's', message: word, text: `s ${word}`, label: 1, label_text: 'spam' });

/** Made-up rows, laid out as the papers' data sets are on the Hub. */
const DATA_SETS = {
  'ucirvine/sms_spam': {
    'README.md': '',
    'plain_text/train-00000-of-00001.parquet': parquet('classes'),
  },
  'SetFit/enron_spam': { 'test.jsonl': enron('later'), 'train.jsonl': enron('first') },
  'tau/commonsense_qa': {
    'data/train-00000-of-00001.parquet': parquet('questions'),
    'data/validation-00000-of-00001.parquet': parquet('questions'),
  },
  'a/shards': {
    'dataset_infos.json': '{}',
    'en/train-00000-of-00002.csv': 'text\none',
    'en/train-00001-of-00002.csv': 'text\ntwo',
    'en/test.csv': 'text\nthree',
  },
};

/** A stand-in for the Hub, which lists two files a page. */
export function hubAnswer(address) {
  const { pathname, searchParams } = new URL(address, 'http://localhost');
  const [, api, id, path] =
    /^(\/api)?\/datasets\/([^/]+\/[^/]+)\/\w+\/main\/?(.*)/.exec(pathname) ?? [];
  const files = DATA_SETS[id];
  const headers = { 'access-control-allow-origin': '*', 'access-control-expose-headers': 'link' };
  if (!files) return { status: 401, headers, body: '' };
  if (!api) return { status: path in files ? 200 : 404, headers, body: files[path] ?? '' };
  const tree = Object.entries(files).map(([name, { length }]) => ({ path: name, size: length }));
  const from = Number(searchParams.get('cursor'));
  if (from + 2 < tree.length)
    headers.link = `<${pathname}?recursive=true&cursor=${from + 2}>; rel="next"`;
  return { status: 200, headers, body: JSON.stringify(tree.slice(from, from + 2)) };
}
