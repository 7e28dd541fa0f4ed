"""Refuse, before training starts, a config that would give a wrong number and say nothing."""

import logging
import re
from collections.abc import Iterator
from typing import Any

import transformers
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.training import GradientDescentTrainer

from sapar_allen.archive.configs import options_of
from sapar_allen.training.config_keys import key_mistakes, nearest
from sapar_allen.training.runs import SEEDS

logger = logging.getLogger(__name__)

Config = dict[str, Any]

_PRETRAINED = ("transformer_words", "zen_words")
_EMBEDDERS = "model.text_field_embedder.token_embedders"
_METRICS = ("loss", "evalb_precision", "evalb_recall", "evalb_f1_measure", "evalb_complete_match")
# The recipes have these for any model, with or without an encoder and adapters.
_STOCK_PATTERNS = (r"\.transformer\.", r"\.lora_", r"\.transformer\.(?!.*\.lora_)")


def spell_out_config(config: Config) -> None:
    """Replace our short keys, `seed` and `model_name`, and fill in our defaults, in place."""
    if (seed := config.pop("seed", None)) is not None:
        config.update(dict.fromkeys(SEEDS, seed))
    if (name := config.pop("model_name", None)) is not None:
        _set_encoder(config, name)
    if "random_seed" in config:
        config.update({key: config["random_seed"] for key in SEEDS if key not in config})
    if has_lexicon(config):
        config.setdefault("datasets_for_vocab_creation", ["train"])  # AllenNLP would take them all


def prepare_config(config: Config) -> None:
    """Spell out a config in place, and raise one error with every mistake that it has."""
    spell_out_config(config)
    mistakes = key_mistakes(config) or [
        *_input_mistakes(config),
        *_tag_mistakes(config),
        *_metric_mistakes(config),
    ]
    if mistakes:
        raise ConfigurationError("\n".join(mistakes))


def differing_keys(first: Config, second: Config) -> list[str]:
    """Return the paths of the keys in which two configs differ, such as `trainer.num_epochs`."""
    one, other = Params(first).as_flat_dict(), Params(second).as_flat_dict()
    return sorted(key for key in one.keys() | other.keys() if one.get(key) != other.get(key))


def has_lexicon(config: Config) -> bool:
    """Say if a config's vocabulary holds a lexicon of n-grams."""
    return options_of(config.get("vocabulary")).get("type") == "ngram_lexicon"


def check_trainer(trainer: GradientDescentTrainer, config: Config) -> None:
    """Refuse a parameter group that matches no weight, and warn of too long a warm-up.

    These can be told only once the model and the batches exist.
    """
    names = [name for name, _ in trainer.model.named_parameters()]
    groups = options_of(config["trainer"].get("optimizer")).get("parameter_groups") or []
    for pattern in (pattern for patterns, _ in groups for pattern in patterns):
        if pattern in _STOCK_PATTERNS:
            continue
        if not any(re.search(pattern, name) for name in names):
            advice = nearest(pattern, {part for name in names for part in name.split(".")})
            raise ConfigurationError(
                f"trainer.optimizer.parameter_groups: no weight's name matches {pattern!r}{advice}"
            )
    warmup = getattr(trainer._learning_rate_scheduler, "warmup_steps", 0)
    if warmup and (steps := _steps(trainer)) and warmup >= steps:
        logger.warning(
            "trainer.learning_rate_scheduler.warmup_steps is %d, and the whole run has %d steps, "
            "so the rate never reaches its peak",
            warmup,
            steps,
        )


def _steps(trainer: GradientDescentTrainer) -> int | None:
    """Return the number of optimizer steps in the whole run, or None if it is not known."""
    if planned := getattr(trainer._learning_rate_scheduler, "total_steps", None):
        return planned
    try:
        batches = len(trainer.data_loader)
    except TypeError:  # a lazy loader
        return None
    return trainer._num_epochs * batches // trainer._num_gradient_accumulation_steps


def _readers(config: Config) -> Iterator[tuple[str, Config]]:
    """Yield each reader's key, with its indexers."""
    for key in ("dataset_reader", "validation_dataset_reader"):
        if indexers := options_of(config.get(key)).get("token_indexers"):
            yield key, indexers


def _embedders(config: Config) -> Config:
    """Return the config of each of the model's token embedders, by its key."""
    model = options_of(config.get("model"))
    return options_of(model.get("text_field_embedder")).get("token_embedders", {})


def _set_encoder(config: Config, name: str) -> None:
    """Put a pretrained encoder's name in every embedder and indexer that takes one."""
    parts = [_embedders(config), *(indexers for _, indexers in _readers(config))]
    chosen = [
        part
        for own in parts
        for part in own.values()
        if options_of(part).get("type") in _PRETRAINED
    ]
    if not chosen:
        raise ConfigurationError("model_name: this config has no pretrained encoder to swap")
    for part in chosen:
        part["model_name"] = name


def _input_mistakes(config: Config) -> Iterator[str]:
    """Yield a message for each indexer that does not fit the model's embedders."""
    embedders = _embedders(config)
    if not embedders:
        return
    for reader, indexers in _readers(config):
        if indexers.keys() != embedders.keys():
            yield (
                f"{reader}.token_indexers has the keys {', '.join(indexers)}, "
                f"but {_EMBEDDERS} has {', '.join(embedders)}. They must be the same"
            )
            continue
        for key, part in indexers.items():
            ours = options_of(part).get("model_name")
            theirs = options_of(embedders[key]).get("model_name")
            if ours and theirs and ours != theirs and not _have_same_pieces(ours, theirs):
                yield (
                    f"{reader}.token_indexers.{key}.model_name is {ours}, but "
                    f"{_EMBEDDERS}.{key}.model_name is {theirs}, whose word pieces differ. "
                    """To swap the encoder, use -o '{"model_name": "NAME"}'"""
                )


def _have_same_pieces(indexers: str, embedders: str) -> bool:
    """Say if two encoders have the same word pieces. If one cannot load, warn and say yes."""
    try:
        first, second = map(transformers.AutoTokenizer.from_pretrained, (indexers, embedders))
    except (OSError, ValueError, TypeError):  # a folder of weights alone can borrow a tokenizer
        logger.warning("could not check that %s reads the word pieces of %s", embedders, indexers)
        return True
    return first.get_vocab() == second.get_vocab()


def _tag_mistakes(config: Config) -> Iterator[str]:
    """Yield a message for each data path whose POS tags would be ignored, or would be gold.

    Training data may have the gold ones.
    """
    indexers = [indexer for _, own in _readers(config) for indexer in own.values()]
    takes_tags = any(options_of(indexer).get("feature_name") == "tag_" for indexer in indexers)
    for key, path in config.items():
        if not (key.endswith("_data_path") and path):
            continue
        has_tags = isinstance(path, dict) and "tags" in path
        if has_tags and not takes_tags:
            yield f"{key}.tags would be ignored, since the model takes no POS tags. Set `pos_dim`"
        if takes_tags and not has_tags and key != "train_data_path":
            yield (
                f"{key}: the model takes POS tags, and the gold ones would flatter it. Give `tags` "
                "(for `sapar finetune`, --dev-tags): predicted ones, or `gold` if you mean those"
            )


def _metric_mistakes(config: Config) -> Iterator[str]:
    """Yield a message for each validation metric that the model does not report.

    A model of the user's may have metrics of its own, so it is not checked.
    """
    model = options_of(config.get("model"))
    if model.get("type") not in ("chart_parser", "sequence_parser", "stock_parser"):
        return
    known = list(_METRICS)
    if model.get("pos_loss_weight") != 0:
        known.append("pos_accuracy")
    if model["type"] == "sequence_parser":
        known.append("repair_rate")
    elif options_of(model.get("span_extractor")).get("type") != "boundary_difference":
        known.append("attention_entropy")
    signed = [sign + name for sign in "+-" for name in known]
    chosen = options_of(config.get("trainer")).get("validation_metric", [])
    for metric in [chosen] if isinstance(chosen, str) else chosen:
        if metric not in signed:
            yield f"trainer.validation_metric: there is no {metric!r}{nearest(str(metric), signed)}"
