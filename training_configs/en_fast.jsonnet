// The ready model `en_fast`. EN_DIR holds the gold and model-labelled trees that recipes/build.py writes.
local lib = import 'chart_parser.libsonnet';

(import 'student.jsonnet') + lib.data(std.extVar('EN_DIR')) + {
  test_data_path: null,
  evaluate_on_test: false,
  dataset_reader+: { language: 'en' },
  vocabulary+: { min_ngram_count: 15, min_count: { span_labels: 10 } },
  model+: {
    hidden_dim: 128,
    text_field_embedder+: { token_embedders+: { words+: { layers: 5, piece_dropout: 0.03 } } },
  },
  trainer+: { num_epochs: 1 },
}
