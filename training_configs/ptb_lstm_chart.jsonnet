// The BiLSTM chart parser of Gaddy, Stern and Klein (2018), with which Kitaev and Klein compare.
local lib = import 'chart_parser.libsonnet';

lib.parser(
  std.extVar('PTB_DIR'),
  lib.inputs.word_table(100) + lib.inputs.char_lstm(200, char_dim=50),
  span_extractor='bidirectional_endpoint',
  recipe=lib.paper_recipe(rate=1e-3, batch_size=10),
) + {
  model+: {
    encoder: { type: 'lstm', hidden_size: 250, num_layers: 2, bidirectional: true, dropout: 0.4 },
    dropout: 0.4,
  },
}
