/** The only module that touches @xenova/transformers, with mends that make its ids Python's. */
import { PreTrainedTokenizer } from '@xenova/transformers/src/tokenizers.js';
import * as v from 'valibot';
import { PASS_TOKENS, type TokenIds } from '../compute/packing';
import { isQuestion, offered, type Item } from '../data/item';
import { parseJson } from './json';

const BertNormalizer = v.object({
  type: v.literal('BertNormalizer'),
  clean_text: v.boolean(),
  handle_chinese_chars: v.boolean(),
  strip_accents: v.nullable(v.boolean()),
  lowercase: v.boolean(),
});

const TokenizerFile = v.looseObject({
  normalizer: BertNormalizer,
  // Where the type is missing, the library picks another algorithm and gives wrong ids silently.
  model: v.looseObject({ type: v.optional(v.literal('WordPiece'), 'WordPiece') }),
});

const CONTROLS = /(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\ufffd]/gu;
const CHINESE =
  /[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\u{20000}-\u{2a6df}\u{2a700}-\u{2b81f}\u{2b920}-\u{2ceaf}\u{2f800}-\u{2fa1f}]/gu;

/**
 * Stands in for the library's normaliser (2.17.2), which strips only Latin accents, lowers a
 * last sigma to its final form, and misses Chinese characters outside the basic plane.
 */
function normalise(text: string, settings: v.InferOutput<typeof BertNormalizer>): string {
  let result = settings.clean_text ? text.replace(CONTROLS, '') : text;
  if (settings.handle_chinese_chars) result = result.replace(CHINESE, ' $& ');
  if (settings.strip_accents ?? settings.lowercase) {
    result = result.normalize('NFD').replace(/\p{Mn}/gu, '');
  }
  return settings.lowercase ? result.replaceAll('Σ', 'σ').toLowerCase() : result;
}

/** The library's own truncation would drop the closing token. */
function cut(ids: number[], length: number): number[] {
  return ids.length > length ? [...ids.slice(0, length - 1), ...ids.slice(-1)] : ids;
}

export class Tokenizer {
  private readonly library: PreTrainedTokenizer;

  constructor(
    tokenizerFile: Uint8Array,
    private readonly maxTokens: number,
  ) {
    const file = parseJson('tokenizer.json', tokenizerFile, TokenizerFile);
    this.library = new PreTrainedTokenizer(file, {});
    this.library.normalizer = (text) => normalise(text, file.normalizer);
  }

  /** With the opening and closing tokens. */
  encode(text: string): number[] {
    return cut(this.library.encode(text), this.maxTokens);
  }

  /** One sequence for a text. For a question, a pair for each option, and all fit in one pass. */
  encodeItem(item: Item): TokenIds[] {
    if (!isQuestion(item)) return [this.encode(item)];
    const options = offered(item).map((at) => item.options[at]);
    const limit = Math.min(this.maxTokens, Math.floor(PASS_TOKENS / options.length));
    const first = this.library.encode(item.question);
    return options.map((option) => {
      // Each side ends with a closing token. The longer one is cut first.
      const second = this.library.encode('', option).slice(2);
      const kept = Math.min(first.length, Math.max(limit - second.length, Math.ceil(limit / 2)));
      const ids = [...cut(first, kept), ...cut(second, limit - kept)];
      return Object.assign(ids, { second: kept });
    });
  }
}
