// Only the tokenizers are imported, so that ONNX Runtime stays out of the bundle (vite.config.ts).
declare module '@xenova/transformers/src/tokenizers.js' {
  export class PreTrainedTokenizer {
    constructor(tokenizerFile: object, tokenizerConfig: object);
    normalizer: (text: string) => string;
    encode(text: string, pair?: string): number[];
  }
}
