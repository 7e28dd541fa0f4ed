// The ready model `xx`: adapters over XLM-R base, for any language.
// XX_DIR holds the trees that recipes/build.py converts from Universal Dependencies.
local lib = import 'chart_parser.libsonnet';

lib.parser(
  std.extVar('XX_DIR'),
  'FacebookAI/xlm-roberta-base',
  reader='treebank',
  span_extractor=lib.catsa { ngram_dim: 64 },
  evalb_rules='spmrl',
  recipe=lib.with_adapters(lib.tuned_recipe(epochs=1, encoder_rate=3e-5, warmup_steps=100, batch_pieces=440), rate=8e-4),
) + {
  test_data_path: null,
  evaluate_on_test: false,
  dataset_reader+: {
    function_tags: true,
    spelling: 'universal',
    needs_tokens: true,  // until the archive has its splitter
    token_indexers+: { words+: { lone_spaces: false } },
  },
  vocabulary+: { min_ngram_count: 16 },
  trainer+: {
    callbacks: ['calibrate', 'keep_freed_memory', 'cpu_int8'],
    checkpointer+: { save_every_num_batches: 600 },
  },
}
