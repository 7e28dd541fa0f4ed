// ptb_seq2seq, sized for NLTK's WSJ sample and a CPU.
local lib = import 'chart_parser.libsonnet';

(import 'ptb_seq2seq.jsonnet') + lib.data('nltk:treebank') + lib.schedule(epochs=24, rate=6e-3, batch_pieces=700) + {
  model+: {
    text_field_embedder+: { token_embedders+: { tokens+: { embedding_dim: 128 } } },
    encoder+: { hidden_size: 96, dropout: 0.1 },
    decoder+: { hidden_dim: 96, dropout: 0 },
    symbol_dim: 32,
  },
}
