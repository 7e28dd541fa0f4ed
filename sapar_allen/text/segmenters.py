"""The ways to find words, by the names that `--segmenter` takes."""

from collections.abc import Iterable
from importlib import import_module

from sapar_allen.errors import InputError
from sapar_allen.extras import require
from sapar_allen.process import is_own_command, option_name
from sapar_allen.text.chinese import atoms
from sapar_allen.text.words import Segmenter

ENGLISH, BY_MODEL, NONE = "english", "model", "none"


def default_segmenter(*, splits_words: bool, needs_tokens: bool) -> str:
    """Return the name of the segmenter that a model gets if the user names none.

    Args:
        splits_words: Whether the model finds the words itself.
        needs_tokens: Whether it must be given words, since the English rules do not suit it.
    """
    if splits_words:
        return BY_MODEL
    return NONE if needs_tokens else ENGLISH


def load_segmenter(name: str) -> Segmenter | None:
    """Return the function that a segmenter's name stands for, or None for the English rules.

    For `model`, the function gives atoms, which the model will join into words.
    """
    if name == ENGLISH:
        return None
    if name == BY_MODEL:
        return atoms
    if name == NONE:
        return _refuse
    if name == "jieba":
        jieba = require("jieba", extra="chinese")
        if is_own_command():
            jieba.setLogLevel("WARNING")
        return jieba.lcut
    module, _, function = name.partition(":")
    try:
        return getattr(import_module(module), function)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"the segmenter {name!r} is not english, xx, jieba or MODULE:FUNCTION: {error}"
        ) from None


def _refuse(text: str) -> Iterable[str]:
    """Stand in for the segmenter of a model that needs tokens: any text is an `InputError`."""
    if text.strip():
        raise InputError(
            "this model needs words that are split as its treebank's are. Give tokens, or name a "
            f"{option_name('segmenter')}: MODULE:FUNCTION, xx for the words of Universal "
            "Dependencies, or english for our English rules"
        )
    return ()
