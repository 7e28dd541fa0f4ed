// The ready model `en`: adapters over RoBERTa-base. EN_DIR holds the trees that recipes/build.py writes.
local lib = import 'chart_parser.libsonnet';

lib.parser(
  std.extVar('EN_DIR'),
  'FacebookAI/roberta-base',
  reader='treebank',
  recipe=lib.with_adapters(lib.tuned_recipe(epochs=1, rate=2.5e-3, warmup_steps=200, batch_pieces=2200), rank=32, rate=8e-4),
) + {
  test_data_path: null,
  evaluate_on_test: false,
  dataset_reader+: { function_tags: true, language: 'en' },
  vocabulary+: { min_ngram_count: 5 },
  model+: { dropout: 0.1, span_extractor+: { ngram_dim: 64 } },
  trainer+: {
    callbacks: ['calibrate', 'keep_freed_memory', 'cpu_int8'],
    checkpointer+: { save_every_num_batches: 400 },
  },
}
