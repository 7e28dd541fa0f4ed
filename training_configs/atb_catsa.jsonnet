// The paper's Arabic setting. ATB_DIR holds the unpacked parts 1 to 3 of the Arabic Treebank.
local lib = import 'chart_parser.libsonnet';

lib.parser(
  std.extVar('ATB_DIR'),
  'google-bert/bert-base-multilingual-cased',
  reader='atb',
  factored_layers=3,
  evalb_rules='spmrl_nk',
) + {
  // The releases are known to have malformed trees. Each is logged and counted.
  dataset_reader+: { short_tags: true, skip_bad_trees: true },
}
