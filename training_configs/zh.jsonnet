// The ready model `zh`: adapters over Chinese BERT, which also learn to split words.
// ZH_DIR holds the trees that recipes/build.py writes.
local lib = import 'chart_parser.libsonnet';

lib.parser(
  std.extVar('ZH_DIR'),
  lib.inputs.transformer('google-bert/bert-base-chinese', { splits_words: true }),
  reader='treebank',
  span_extractor=lib.catsa { ngram_dim: 64 },
  evalb_rules='spmrl_nk',
  recipe=lib.with_adapters(lib.tuned_recipe(epochs=4, encoder_rate=3e-5, warmup_steps=100, batch_pieces=440), rate=8e-4),
) + {
  test_data_path: null,
  evaluate_on_test: false,
  dataset_reader+: { spelling: 'chinese', language: 'zh' },
  vocabulary+: { min_ngram_count: 4 },
  model+: { dropout: 0.1 },
  trainer+: {
    callbacks: ['calibrate', 'keep_freed_memory', 'cpu_int8'],
    checkpointer+: { save_every_num_batches: 100 },
  },
}
