/** The models that Winnow itself asks for, each held to one commit and its digests. */

export const DEFAULT_MODEL = 'sentence-transformers/all-MiniLM-L6-v2';
/** What the active-learning paper fine-tunes, and what it clusters on. */
export const BERT_BASE = 'google-bert/bert-base-uncased';
export const MPNET = 'sentence-transformers/all-mpnet-base-v2';

export const PINNED = new Map<string, { commit: string; digests: Record<string, string> }>([
  [
    DEFAULT_MODEL,
    {
      commit: '1110a243fdf4706b3f48f1d95db1a4f5529b4d41',
      digests: {
        'config.json': '953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41',
        'tokenizer.json': 'be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037',
        'tokenizer_config.json': 'acb92769e8195aabd29b7b2137a9e6d6e25c476a4f15aa4355c233426c61576b',
        'sentence_bert_config.json':
          'fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7',
        'model.safetensors': '53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db',
      },
    },
  ],
  [
    BERT_BASE,
    {
      commit: '86b5e0934494bd15c9632b12f734a8a67f723594',
      digests: {
        'config.json': '7160e1553ad2ca51d8c1cb066be533db31826e12d173824c1bb0cb1a4f187d20',
        'tokenizer.json': 'ce64fce797c24f68df90b40a3f74f579b336a493db14bd583fd520ea0d8c9a98',
        'tokenizer_config.json': 'a025160ef0431f1a392f6f050c1310f4c5d9fb6f275932dbccba73c4d214bf10',
        'model.safetensors': '68d45e234eb4a928074dfd868cead0219ab85354cc53d20e772753c6bb9169d3',
      },
    },
  ],
  [
    MPNET,
    {
      commit: 'e8c3b32edf5434bc2275fc9bab85f82640a19130',
      digests: {
        'config.json': 'd46a3e04ded82bba22528424480697d394eeda6a27484e08c5bb2bdf5906cfa0',
        'tokenizer.json': 'b8be2c30ba5dd723a6d5ee26d013da103d5408d92ddcb23747622f9e48f1d842',
        'tokenizer_config.json': '67f2ff7e223518e729869bb3a70f0caf8368fe549383fc11cfe2dfb42fffc268',
        'sentence_bert_config.json':
          'cabfacded9272091a06ff595a46ef027a76ddf4ac9e77d0fcf11c605748f1667',
        'model.safetensors': '78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658',
      },
    },
  ],
]);
