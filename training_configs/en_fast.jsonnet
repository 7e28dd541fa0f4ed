// The ready model `en_fast`. recipes/en_fast.py trains it on the gold trees in EN_DIR, and then has `en` teach it.
local lib = import 'chart_parser.libsonnet';

(import 'student.jsonnet') + lib.data(std.extVar('EN_DIR')) + {
  test_data_path: null,
  evaluate_on_test: false,
  dataset_reader+: { language: 'en' },
  model+: { text_field_embedder+: { token_embedders+: { words+: { piece_dropout: 0.03 } } } },
  trainer+: { num_epochs: 2 },
}
