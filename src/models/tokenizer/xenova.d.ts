// Only the tokenizers are imported, so that ONNX Runtime stays out of the bundle (vite.config.ts).
declare module '@xenova/transformers/src/tokenizers.js' {
  /** A normaliser or a pre-tokenizer, or a sequence of them. */
  export interface Stage {
    config?: { type: string };
    normalizers?: Stage[];
    tokenizers?: Stage[];
    normalize?: (text: string) => string;
    pre_tokenize_text?: (text: string, options: object) => string[];
    pattern?: RegExp;
    addPrefixSpace?: boolean;
    replacement?: string;
  }

  interface TrieNode {
    isLeaf: boolean;
    children: Map<string, TrieNode>;
  }

  export interface Trie {
    root: TrieNode;
    commonPrefixSearch(text: string): Iterable<string>;
  }

  export class PreTrainedTokenizer {
    constructor(tokenizerFile: object, tokenizerConfig: object);
    normalizer: Stage | null;
    pre_tokenizer: Stage | null;
    model: { cache?: Map<string, unknown>; trie?: Trie };
    encode(text: string, pair?: string | null, options?: { add_special_tokens: boolean }): number[];
  }
}
