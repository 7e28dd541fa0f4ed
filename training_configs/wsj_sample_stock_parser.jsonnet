// ptb_stock_parser on NLTK's WSJ sample.
local lib = import 'chart_parser.libsonnet';

(import 'ptb_stock_parser.jsonnet') + lib.data('nltk:treebank') + lib.schedule(epochs=10, rate=3e-3, batch_pieces=400)
