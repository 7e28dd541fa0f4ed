// The ready model `en_fast`. EN_DIR holds the gold and model-labelled trees that recipes/build.py writes.
local lib = import 'chart_parser.libsonnet';
local recipe = lib.tuned_recipe(epochs=1, encoder_rate=7e-4, rate=3e-3, batch_pieces=3500);

(import 'student.jsonnet') + lib.data(std.extVar('EN_DIR')) + {
  test_data_path: null,
  evaluate_on_test: false,
  dataset_reader+: { language: 'en' },
  vocabulary+: { min_ngram_count: 15, min_count: { span_labels: 10 } },
  model+: {
    hidden_dim: 128,
    text_field_embedder+: { token_embedders+: { words+: { layers: 5, piece_dropout: 0.03 } } },
  },
  data_loader: { batch_sampler: recipe.batch_sampler },
  trainer+: recipe.trainer,
}
