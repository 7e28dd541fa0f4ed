// allennlp-models' own constituency_parser as a baseline, with words and characters for input.
local lib = import 'chart_parser.libsonnet';

local base = lib.parser(
  std.extVar('PTB_DIR'),
  lib.inputs.word_table(100) + lib.inputs.char_lstm(100, char_dim=32),
  recipe=lib.paper_recipe(rate=1e-3, batch_size=32),
);

base + {
  model: {
    type: 'stock_parser',
    parser: {
      type: 'constituency_parser',
      text_field_embedder: base.model.text_field_embedder,
      encoder: { type: 'lstm', input_size: 200, hidden_size: 250, num_layers: 2, bidirectional: true, dropout: 0.2 },
      span_extractor: { type: 'bidirectional_endpoint', input_dim: 500 },
      feedforward: { input_dim: 500, num_layers: 1, hidden_dims: 250, activations: 'relu', dropout: 0.1 },
      evalb_directory_path: null,  // stock_parser scores the trees
    },
  },
}
