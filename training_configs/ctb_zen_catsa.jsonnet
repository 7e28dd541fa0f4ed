// ctb_catsa over ZEN (Diao et al. 2019). ZEN_DIR is its unpacked checkpoint.
local lib = import 'chart_parser.libsonnet';

lib.paper(
  std.extVar('CTB_DIR'),
  lib.inputs.zen(std.extVar('ZEN_DIR')),
  reader='ctb',
  evalb_rules='spmrl_nk',
) + {
  dataset_reader+: { skip_bad_trees: true },
}
