// Indonesian from open data: ICON (Lim et al. 2023; CC BY-SA 4.0).
// ICON_DIR holds its makers' split, as train.txt, dev.txt and test.txt.
local lib = import 'chart_parser.libsonnet';

lib.parser(
  std.extVar('ICON_DIR'),
  'FacebookAI/xlm-roberta-large',
  reader='treebank',
  recipe=lib.tuned_recipe(epochs=3, encoder_rate=3e-5, warmup_steps=100),
) + {
  model+: { grammar: false },  // each span takes its best label, as in benepar
}
