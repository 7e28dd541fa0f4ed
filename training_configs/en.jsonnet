// The ready model `en`: adapters over RoBERTa-base. EN_DIR holds the trees that recipes/en.py writes.
local lib = import 'chart_parser.libsonnet';

lib.parser(
  std.extVar('EN_DIR'),
  'FacebookAI/roberta-base',
  reader='treebank',
  recipe=lib.with_adapters(lib.tuned_recipe(epochs=1, encoder_rate=3e-5, warmup_steps=100, batch_pieces=440)),
) + {
  test_data_path: null,
  evaluate_on_test: false,
  dataset_reader+: { function_tags: true, language: 'en' },
  vocabulary+: { min_ngram_count: 4 },
  model+: { span_extractor+: { ngram_dim: 64 } },
  trainer+: { checkpointer+: { save_every_num_batches: 100 } },
}
