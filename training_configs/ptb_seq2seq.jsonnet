// Vinyals et al. (2015): three LSTM layers a side, with attention, over the reversed sentence.
// For pretrained word vectors, give word_table a file.
local lib = import 'chart_parser.libsonnet';

local base = lib.parser(
  std.extVar('PTB_DIR'),
  lib.inputs.word_table(512),
  recipe=lib.paper_recipe(rate=1e-3, batch_size=64),
);

base + {
  model: {
    type: 'sequence_parser',
    text_field_embedder: base.model.text_field_embedder,
    encoder: { type: 'lstm', hidden_size: 256, num_layers: 3, dropout: 0.3 },
    decoder: { type: 'stacked_lstm', hidden_dim: 256, num_layers: 3, attention: true, dropout: 0.3 },
    dropout: 0.3,
    // From torch's small starting weights, little of the input gets through six layers.
    initializer: { regexes: [
      ['weight_ih', { type: 'xavier_uniform', gain: 3.0 }],
      ['bias_hh', { type: 'lstm_hidden_bias' }],
    ] },
  },
  trainer+: { grad_norm: 5.0 },
}
