/** The only module that touches @xenova/transformers, with mends that make its ids Python's. */
import { PreTrainedTokenizer } from '@xenova/transformers/src/tokenizers.js';
import * as v from 'valibot';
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

  /** With the opening and closing tokens. The library's own truncation would drop the closing one. */
  encode(text: string): number[] {
    const ids = this.library.encode(text);
    return ids.length > this.maxTokens
      ? [...ids.slice(0, this.maxTokens - 1), ...ids.slice(-1)]
      : ids;
  }
}
