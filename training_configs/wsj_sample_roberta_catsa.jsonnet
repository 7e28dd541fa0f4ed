// The most accurate parser from free data. Get it with: python -m nltk.downloader treebank
local lib = import 'chart_parser.libsonnet';

lib.parser(
  'nltk:treebank',
  'FacebookAI/roberta-base',
  recipe=lib.tuned_recipe(epochs=4, encoder_rate=8e-5, warmup_steps=100),
)
