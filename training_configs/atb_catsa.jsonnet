// The paper's Arabic setting. ATB_DIR holds the unpacked parts 1 to 3 of the Arabic Treebank.
local lib = import 'chart_parser.libsonnet';

lib.paper(
  std.extVar('ATB_DIR'),
  'google-bert/bert-base-multilingual-cased',
  reader='atb',
  evalb_rules='spmrl_nk',
  part_pieces=1500,
) + {
  // The releases are known to have malformed trees. Each is logged and counted.
  dataset_reader+: { skip_bad_trees: true },
}
