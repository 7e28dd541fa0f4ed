// The paper's cross-domain setting: the lexicon comes from train alone, and the test set is Brown.
local lib = import 'chart_parser.libsonnet';
local corpus = std.extVar('PTB_DIR');

lib.paper(corpus, 'google-bert/bert-large-cased', lexicon_from=['train']) + {
  test_data_path: corpus + '#brown',
}
