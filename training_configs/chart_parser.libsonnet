// A chart parser's whole config, from a few choices. docs/guides/training.md lists them.
local inputs = import 'inputs.libsonnet';

{
  inputs:: inputs,

  sa:: { type: 'span_attention' },
  catsa:: { type: 'categorical_span_attention' },

  // `tags` is a folder with train.tags, dev.tags and test.tags, for a model that takes POS tags.
  // To give that model the trees' own tags, which flatter it, say 'gold'.
  data(corpus, tags=null):: {
    local path(split) =
      if tags == null then corpus + '#' + split
      else { trees: corpus + '#' + split, tags: if tags == 'gold' then tags else tags + '/' + split + '.tags' },

    train_data_path: path('train'),
    validation_data_path: path('dev'),
    test_data_path: path('test'),
  },

  // Adam, with the rate halved on a dev plateau. It gives up sooner than `paper` below does.
  // Each batch is run in parts of at most `part_pieces` word pieces, which bounds the memory.
  paper_recipe(rate=5e-5, batch_size=16, part_pieces=1200):: {
    batch_sampler: { type: 'bucket', batch_size: batch_size, sorting_keys: ['tokens'] },
    embedder: {},
    model: {},
    trainer: {
      num_epochs: 100,
      patience: 9,
      optimizer: {
        type: 'adam',
        lr: rate,
        betas: [0.9, 0.98],
        eps: 1e-9,
        // `fused` makes the update several times faster. A torch without it ignores the key.
        parameter_groups: [[['.'], { fused: true }]],
      },
      callbacks: ['calibrate', 'keep_freed_memory', { type: 'in_parts', max_pieces: part_pieces }],
      learning_rate_scheduler: { type: 'warmup_plateau', warmup_steps: 160 },
    },
  },

  // For small corpora and small encoders: high rates that decay to zero in a few epochs.
  short_recipe(epochs=10, encoder_rate=2e-4, rate=2e-3, warmup_steps=160, batch_pieces=520):: {
    batch_sampler: { type: 'piece_budget', max_pieces: batch_pieces },
    embedder: { last_layers: 3, piece_dropout: 0.07 },
    model: { ngram_dropout: 0.5, grammar: true },
    trainer: {
      num_epochs: epochs,
      grad_norm: 5.0,
      optimizer: {
        type: 'adamw',
        lr: rate,
        parameter_groups: [
          [['\\.transformer\\.'], { lr: encoder_rate, fused: true }],
          [['^(?!.*\\.transformer\\.)'], { fused: true }],
        ],
      },
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: warmup_steps },
    },
  },

  // `short_recipe`, with the changes that raised dev F1.
  tuned_recipe(epochs=10, encoder_rate=2e-4, rate=2e-3, warmup_steps=160, batch_pieces=520)::
    $.short_recipe(epochs, encoder_rate, rate, warmup_steps, batch_pieces) + {
      embedder+: { both_ends: true, train_pieces: false },
      model+: { boundary_product: true, loss: { type: 'tree_crf', margin: 1.0 } },
      trainer+: { callbacks: ['calibrate', 'keep_freed_memory', 'cpu_bfloat16'] },
    },

  // A `short_recipe` or `tuned_recipe` that trains low-rank adapters, and leaves the encoder as it is.
  with_adapters(recipe, rank=16, rate=6e-4):: recipe + {
    local groups = recipe.trainer.optimizer.parameter_groups,
    embedder+: { adapter_rank: rank, piece_dropout: 0.03 },
    trainer+: { optimizer+: { parameter_groups: [
      [['\\.lora_'], { lr: rate, fused: true }],
      [['\\.transformer\\.(?!.*\\.lora_)'], groups[0][1]],
      groups[1],
    ] } },
  },

  // Add this to a whole config, to train in bfloat16, as on a recent GPU.
  mixed_precision:: { trainer+: { callbacks+: ['bfloat16'] } },

  // Add this to a whole config, to train it as `short_recipe` does.
  schedule(epochs, rate, batch_pieces):: {
    local recipe = $.short_recipe(epochs, rate=rate, batch_pieces=batch_pieces),
    data_loader: { batch_sampler: recipe.batch_sampler },
    trainer+: { patience: null } + recipe.trainer,
  },

  parser(
    corpus,  // a folder in which the reader finds the splits #train, #dev and #test
    transformer,  // a Hugging Face name or folder, or else a sum of `inputs`
    reader='ptb',
    span_extractor='categorical_span_attention',  // a name or a whole config
    factored_layers=0,
    pos_dim=0,  // above 0, POS tags are an input, embedded at this width
    min_pair_count=2,
    lexicon_from=['train'],
    evalb_rules='nk',
    recipe=self.paper_recipe(),
    tags=null,
    seed=null,  // for the order of the batches, the first weights and the dropout
  ):: self.data(corpus, tags) + (if seed == null then {} else { random_seed: seed, numpy_seed: seed, pytorch_seed: seed }) + {
    local parts =
      (if std.isString(transformer) then inputs.transformer(transformer) else transformer)
      + (if pos_dim > 0 then inputs.pos(pos_dim) else {}),
    local each(role) = { [name]: parts[name][role] for name in std.objectFields(parts) },
    // An input's own options win over the recipe's.
    local with_recipe(embedder) = if embedder.type == 'transformer_words' then recipe.embedder + embedder else embedder,

    evaluate_on_test: true,
    dataset_reader: { type: reader, token_indexers: each('indexer') },
    datasets_for_vocab_creation: lexicon_from,
    vocabulary: {
      type: 'ngram_lexicon',
      min_pair_count: min_pair_count,
      // Words seen once stand for the unknown word, so that it is trained.
      [if 'tokens' in parts then 'min_count']: { tokens: 2 },
    },
    model: {
      type: 'chart_parser',
      text_field_embedder: { token_embedders: std.mapWithKey(function(_, x) with_recipe(x), each('embedder')) },
      encoder: if factored_layers > 0 then { type: 'factored_transformer', num_layers: factored_layers },
      span_extractor: if std.isString(span_extractor) then { type: span_extractor } else span_extractor,
      evalb_rules: evalb_rules,
    } + recipe.model,
    data_loader: { batch_sampler: recipe.batch_sampler },
    validation_data_loader: { batch_sampler: { type: 'piece_budget', max_pieces: 1024, shuffle: false } },
    trainer: {
      validation_metric: '+evalb_f1_measure',
      checkpointer: { type: 'atomic', keep_most_recent_by_count: 1 },
      callbacks: ['calibrate', 'keep_freed_memory'],
      run_confidence_checks: false,  // they take a bias before a layer norm (Eq. 8) for a mistake
    } + recipe.trainer,
    include_in_archive: ['sapar'],
  },

  // The setting of Tian et al. (2020), and of their released code where the paper is silent.
  paper(
    corpus,
    transformer,
    reader='ptb',
    span_extractor=$.catsa,
    pos_dim=0,
    tags=null,
    lexicon_from=['train', 'validation'],
    evalb_rules='nk',
    rate=1e-5,
    part_pieces=1200,
  ):: $.parser(
    corpus,
    transformer,
    reader,
    span_extractor,
    factored_layers=3,
    pos_dim=pos_dim,
    tags=tags,
    min_pair_count=1,
    lexicon_from=lexicon_from,
    evalb_rules=evalb_rules,
    recipe=$.paper_recipe(rate, part_pieces=part_pieces),
  ) + {
    local checks = 4,  // of dev, in one pass over the data. The trainer calls each an epoch

    vocabulary+: { count_in_text: true },
    model+: {
      span_extractor+: if std.member([$.sa.type, $.catsa.type], super.span_extractor.type) then { vector_dropout: 0.5 } else {},
      // The paper has no POS head. Ours tags the output, unless the tags are an input.
      [if pos_dim > 0 then 'pos_loss_weight']: 0,
    },
    data_loader: { batch_sampler: { type: 'epoch_parts', batch_size: 16, parts: checks } },
    trainer+: {
      num_epochs: 200 * checks,
      patience: 18 * checks,
      learning_rate_scheduler+: { patience: 5 * checks },
    },
  },
}
