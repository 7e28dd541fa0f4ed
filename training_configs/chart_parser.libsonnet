// A chart parser's whole config, from a few choices. docs/training.md lists them.
{
  // The paper's optimisation: Adam, batches of 16, and the rate halved on a dev plateau.
  paper_recipe(rate=5e-5):: {
    batch_sampler: { type: 'bucket', batch_size: 16, sorting_keys: ['tokens'] },
    embedder: {},
    model: {},
    trainer: {
      num_epochs: 100,
      patience: 9,
      optimizer: { type: 'adam', lr: rate, betas: [0.9, 0.98], eps: 1e-9 },
      learning_rate_scheduler: { type: 'warmup_plateau', warmup_steps: 160 },
    },
  },

  // For small corpora and small encoders: high rates that decay to zero in a few epochs.
  short_recipe(epochs=10, encoder_rate=2e-4, rate=2e-3, warmup_steps=160, batch_pieces=520):: {
    batch_sampler: { type: 'piece_budget', max_pieces: batch_pieces },
    embedder: { last_layers: 3, piece_dropout: 0.07 },
    model: { ngram_dropout: 0.5 },
    trainer: {
      num_epochs: epochs,
      grad_norm: 5.0,
      optimizer: {
        type: 'adamw',
        lr: rate,
        // `fused` makes the update several times faster. A torch without it ignores the key.
        parameter_groups: [
          [['\\.transformer\\.'], { lr: encoder_rate, fused: true }],
          [['^(?!.*\\.transformer\\.)'], { fused: true }],
        ],
      },
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: warmup_steps },
    },
  },

  parser(
    corpus,  // a folder in which the reader finds the splits #train, #dev and #test
    transformer,
    reader='ptb',
    span_extractor='categorical_span_attention',
    factored_layers=0,
    pos_dim=0,  // above 0, POS tags are an input, embedded at this width
    min_pair_count=1,
    lexicon_from=['train', 'validation'],
    evalb_rules='nk',
    recipe=self.paper_recipe(),
  ):: {
    local words = { type: 'transformer_words', model_name: transformer },
    local pos = if pos_dim > 0 then 'pos',

    train_data_path: corpus + '#train',
    validation_data_path: corpus + '#dev',
    test_data_path: corpus + '#test',
    evaluate_on_test: true,
    dataset_reader: {
      type: reader,
      token_indexers: {
        words: words,
        [pos]: { type: 'single_id', namespace: 'pos', feature_name: 'tag_' },
      },
    },
    datasets_for_vocab_creation: lexicon_from,
    vocabulary: { type: 'ngram_lexicon', min_pair_count: min_pair_count },
    model: {
      type: 'chart_parser',
      text_field_embedder: {
        token_embedders: {
          words: words + recipe.embedder,
          [pos]: { type: 'embedding', vocab_namespace: 'pos', embedding_dim: pos_dim },
        },
      },
      encoder: if factored_layers > 0 then { type: 'factored_transformer', num_layers: factored_layers },
      span_extractor: { type: span_extractor },
      evalb_rules: evalb_rules,
    } + recipe.model,
    data_loader: { batch_sampler: recipe.batch_sampler },
    validation_data_loader: { batch_sampler: { type: 'piece_budget', max_pieces: 1024, shuffle: false } },
    trainer: {
      validation_metric: '+evalb_f1_measure',
      checkpointer: { type: 'atomic', keep_most_recent_by_count: 1 },
      run_confidence_checks: false,  // they take a bias before a layer norm (Eq. 8) for a mistake
    } + recipe.trainer,
    include_in_archive: ['sapar'],
  },
}
