"""Make AllenNLP find this package's registered names, whichever of the two is imported first.

`import sapar_allen` cannot register them, since it must not import torch, and `load_archive` loads
no plugins. So a module is imported when one of its names is first asked for and nobody else has
registered it.
"""

from importlib import import_module
from typing import Any

# Base class, then registered name, then module.
NAMES = {
    "BatchSampler": dict.fromkeys(("piece_budget", "epoch_parts"), "data.batching"),
    "Checkpointer": {"atomic": "training.checkpointer"},
    "DatasetReader": dict.fromkeys(
        ("treebank", "ptb", "ctb", "atb", "masc", "psd", "conll2012", "conllu", "negra", "alpino"),
        "data.readers",
    ),
    "DecoderNet": {"stacked_lstm": "modules.sequence.stacked_lstm_decoder"},
    "Initializer": {"grown": "training.growing"},
    "LearningRateScheduler": {"warmup_plateau": "training.scheduler"},
    "Model": {
        "chart_parser": "models.chart_parser",
        "sequence_parser": "models.sequence_parser",
        "stock_parser": "models.stock_parser",
    },
    "Predictor": {"chart_parser": "predictors.chart_parser"},
    "Seq2SeqEncoder": {
        "factored_transformer": "modules.words.factored_transformer",
        "projection": "modules.words.projection",
    },
    "SpanExtractor": {
        "boundary_difference": "modules.spans.boundary_difference",
        "span_attention": "modules.span_attention",
        "categorical_span_attention": "modules.span_attention",
    },
    "TokenEmbedder": {
        "transformer_words": "modules.words.transformer_words",
        "onnx_words": "modules.words.onnx_words",
        "zen_words": "modules.words.zen_words",
    },
    "TokenIndexer": dict.fromkeys(
        ("transformer_words", "zen_words", "letter_case"), "data.indexer"
    ),
    "TrainerCallback": {
        "calibrate": "training.calibration",
        "bfloat16": "training.precision",
        "cpu_bfloat16": "training.precision",
        "cpu_int8": "training.int8_encoder",
        "in_parts": "training.parts",
        "keep_freed_memory": "training.memory",
    },
    "Vocabulary": {"ngram_lexicon": "data.lexicon"},
}
_THEIRS = ("allennlp.", "allennlp_models.")


def offer_our_training(plugins: Any) -> None:
    """Add our training loop to the plugins that AllenNLP always loads.

    As a plugin, it is registered in each worker of a distributed run too.
    """
    plugins.DEFAULT_PLUGINS += ("sapar_allen.training.loop",)


def offer_our_names(registrable: Any) -> None:
    """Patch `Registrable`, so that it lists our `NAMES`, and imports each when it is asked for."""
    base = registrable.Registrable
    list_available = base.list_available.__func__
    resolve_class_name = base.resolve_class_name.__func__

    def unclaimed(cls: type) -> dict[str, str]:
        """Return our names for a base class that nobody has registered yet, with their modules."""
        ours = NAMES.get(cls.__name__, {}) if cls.__module__.startswith(_THEIRS) else {}
        return {name: module for name, module in ours.items() if name not in base._registry[cls]}

    def list_with_ours(cls: type) -> list[str]:
        return [*list_available(cls), *unclaimed(cls)]

    def resolve_with_ours(cls: type, name: str) -> Any:
        if module := unclaimed(cls).get(name):
            import_module(f"sapar_allen.{module}")
        return resolve_class_name(cls, name)

    base.list_available = classmethod(list_with_ours)
    base.resolve_class_name = classmethod(resolve_with_ours)
