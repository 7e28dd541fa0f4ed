// The paper's best English model.
// PTB_TAGS is a folder of predicted tags, as in the paper, or else the word gold.
local lib = import 'chart_parser.libsonnet';

lib.paper(std.extVar('PTB_DIR'), 'xlnet/xlnet-large-cased', pos_dim=64, tags=std.extVar('PTB_TAGS'))
