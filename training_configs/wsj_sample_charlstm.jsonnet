// ptb_self_attentive_charlstm, sized for NLTK's WSJ sample and a CPU.
local lib = import 'chart_parser.libsonnet';

lib.parser(
  'nltk:treebank',
  lib.inputs.char_lstm(128, char_dim=32),
  span_extractor='boundary_difference',
  factored_layers=4,
  recipe=lib.short_recipe(epochs=40, batch_pieces=800),
) + {
  model+: {
    encoder+: { hidden_dim: 256, num_heads: 4, feedforward_dim: 512, attention_dropout: 0.1, residual_dropout: 0.1 },
    hidden_dim: 128,
  },
}
