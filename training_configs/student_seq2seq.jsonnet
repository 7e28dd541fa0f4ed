// The sequence parser as the student of `sapar distill --config`, over MiniLM-L6.
local lib = import 'chart_parser.libsonnet';

local base = lib.parser(
  'data',
  lib.inputs.transformer('sentence-transformers/all-MiniLM-L6-v2', { train_pieces: false, piece_dropout: 0.03 }),
  reader='treebank',
  recipe=lib.short_recipe(epochs=1, rate=4e-3, batch_pieces=400),
);

base + {
  model: {
    type: 'sequence_parser',
    text_field_embedder: base.model.text_field_embedder,
    encoder: { type: 'lstm', hidden_size: 96, bidirectional: true },
    decoder: { type: 'stacked_lstm', hidden_dim: 192, num_layers: 1, attention: true },
    symbol_dim: 32,
    reverse: false,
    alignment_loss_weight: 0.5,
    pos_loss_weight: 0.5,
  },
  trainer+: { checkpointer+: { save_every_num_batches: 500 } },
}
