// Kitaev and Klein (2018) with no pretraining: a character LSTM under eight factored layers.
// For their unfactored model, set model.encoder.factored to false.
local lib = import 'chart_parser.libsonnet';

lib.parser(
  std.extVar('PTB_DIR'),
  lib.inputs.char_lstm(512),
  span_extractor='boundary_difference',
  factored_layers=8,
  recipe=lib.paper_recipe(rate=8e-4, batch_size=250),
)
