// A small, fast parser from free data. Get it with: python -m nltk.downloader treebank
local lib = import 'chart_parser.libsonnet';

lib.parser(
  'nltk:treebank',
  'sentence-transformers/all-MiniLM-L6-v2',
  recipe=lib.tuned_recipe(),
)
