// Kitaev and Klein (2018) over ELMo. ELMO_OPTIONS and ELMO_WEIGHTS name its two files.
local lib = import 'chart_parser.libsonnet';

lib.parser(
  std.extVar('PTB_DIR'),
  lib.inputs.elmo(std.extVar('ELMO_OPTIONS'), std.extVar('ELMO_WEIGHTS')),
  span_extractor='boundary_difference',
  factored_layers=4,
  recipe=lib.paper_recipe(rate=8e-4, batch_size=250),
)
