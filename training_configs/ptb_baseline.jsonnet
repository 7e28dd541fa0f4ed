// The paper's English baseline: ptb_catsa without span attention.
local lib = import 'chart_parser.libsonnet';

lib.paper(
  std.extVar('PTB_DIR'),
  'google-bert/bert-large-cased',
  span_extractor='boundary_difference',
)
