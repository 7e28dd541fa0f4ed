// The paper's Chinese setting, with BERT. CTB_DIR is the unpacked Chinese Treebank 5 (LDC2005T01).
local lib = import 'chart_parser.libsonnet';

lib.paper(
  std.extVar('CTB_DIR'),
  'google-bert/bert-base-chinese',
  reader='ctb',
  evalb_rules='spmrl_nk',
) + {
  // The release is known to have malformed trees. Each is logged and counted.
  dataset_reader+: { skip_bad_trees: true },
}
