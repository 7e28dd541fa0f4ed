// The paper's English setting: BERT-large cased, three factored layers, categorical span attention.
// PTB_DIR is the unpacked Penn Treebank 3 (LDC99T42).
local lib = import 'chart_parser.libsonnet';

lib.paper(std.extVar('PTB_DIR'), 'google-bert/bert-large-cased')
