// The student of `sapar distill`, which gives it its data: MiniLM-L6, told each word's letter case.
local lib = import 'chart_parser.libsonnet';

lib.parser(
  'data',
  lib.inputs.transformer('sentence-transformers/all-MiniLM-L6-v2') + lib.inputs.letter_case(16),
  reader='treebank',
  span_extractor=lib.catsa { ngram_dim: 64 },
  recipe=lib.tuned_recipe(epochs=3),
) + {
  dataset_reader+: { function_tags: true },
  vocabulary+: { min_ngram_count: 4 },
  trainer+: { checkpointer+: { save_every_num_batches: 500 } },
}
