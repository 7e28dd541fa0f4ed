// ptb_catsa with POS input. The paper's tags are predicted: for comparable scores, add tags='FOLDER'.
local lib = import 'chart_parser.libsonnet';

lib.paper(std.extVar('PTB_DIR'), 'google-bert/bert-large-cased', pos_dim=64)
