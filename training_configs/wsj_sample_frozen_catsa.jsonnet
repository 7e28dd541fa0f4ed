// A weak parser, for the study of span attention: a frozen MiniLM under the paper's own head.
local lib = import 'chart_parser.libsonnet';

lib.parser(
  'nltk:treebank',
  'sentence-transformers/all-MiniLM-L6-v2',
  recipe=lib.short_recipe(epochs=4) + {
    embedder: { last_layers: 3, train_parameters: false },
    model+: { grammar: false },
    trainer+: { callbacks: ['keep_freed_memory'] },
  },
)
