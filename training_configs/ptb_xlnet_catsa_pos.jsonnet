// The paper's best English model. Its tags are predicted: for comparable scores, add tags='FOLDER'.
local lib = import 'chart_parser.libsonnet';

lib.paper(std.extVar('PTB_DIR'), 'xlnet/xlnet-large-cased', pos_dim=64)
