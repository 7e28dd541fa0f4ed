// A toy parser, trained in a minute or two on the model-labelled trees that ship with the package.
local lib = import 'chart_parser.libsonnet';
local here = std.substr(std.thisFile, 0, std.length(std.thisFile) - std.length('demo.jsonnet'));

lib.parser(
  here + '../fixtures/ptb',
  'sentence-transformers/all-MiniLM-L6-v2',
  recipe=lib.short_recipe(epochs=12, warmup_steps=30, batch_pieces=200),
)
