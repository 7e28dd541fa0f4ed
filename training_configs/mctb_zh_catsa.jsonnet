// Chinese from open data: the MCTB (MIT licence). MCTB_DIR holds train.txt, dev.txt and test.txt.
local lib = import 'chart_parser.libsonnet';

lib.parser(
  std.extVar('MCTB_DIR'),
  'google-bert/bert-base-chinese',
  reader='treebank',
  evalb_rules='spmrl_nk',
  recipe=lib.tuned_recipe(epochs=3, encoder_rate=8e-5, warmup_steps=100),
)
