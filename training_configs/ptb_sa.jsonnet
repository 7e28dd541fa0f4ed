// The paper's SA: ptb_catsa with one softmax over all of a span's n-grams.
local lib = import 'chart_parser.libsonnet';

lib.paper(
  std.extVar('PTB_DIR'),
  'google-bert/bert-large-cased',
  span_extractor=lib.sa,
)
