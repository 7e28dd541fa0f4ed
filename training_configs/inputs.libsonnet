// Ways to give each word a vector. Add several with +, and their vectors are concatenated.
{
  transformer(name, options={}):: {
    local both = { type: 'transformer_words', model_name: name },
    words: { indexer: both, embedder: both + options },
  },

  zen(folder):: {
    local both = { type: 'zen_words', model_name: folder },
    words: { indexer: both, embedder: both },
  },

  // `vectors` is a text file in the format of word2vec or GloVe.
  word_table(width, vectors=null):: {
    tokens: {
      indexer: { type: 'single_id' },
      embedder: { type: 'embedding', embedding_dim: width, pretrained_file: vectors },
    },
  },

  char_lstm(width, char_dim=64):: {
    characters: {
      indexer: { type: 'characters', min_padding_length: 1 },
      embedder: {
        type: 'character_encoding',
        embedding: { embedding_dim: char_dim, vocab_namespace: 'token_characters' },
        encoder: { type: 'lstm', input_size: char_dim, hidden_size: std.floor(width / 2), bidirectional: true },
      },
    },
  },

  elmo(options_file, weight_file):: {
    elmo: {
      indexer: { type: 'elmo_characters' },
      embedder: { type: 'elmo_token_embedder', options_file: options_file, weight_file: weight_file },
    },
  },

  // For an encoder that reads only lower case.
  letter_case(width):: {
    case: {
      indexer: { type: 'letter_case' },
      embedder: { type: 'embedding', num_embeddings: 6, embedding_dim: width },
    },
  },

  pos(width):: {
    pos: {
      indexer: { type: 'single_id', namespace: 'pos', feature_name: 'tag_' },
      embedder: { type: 'embedding', vocab_namespace: 'pos', embedding_dim: width },
    },
  },
}
