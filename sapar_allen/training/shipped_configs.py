"""The configs that ship with the package, which any folder can name and import."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sapar_allen.patterns import lazy_re

_UNSET = lazy_re(r"(?i)undefined external variable: (\w+)")
# What each of the variables that the shipped configs read must name.
_VARIABLES = {
    "PTB_DIR": (
        "the folder of the Penn Treebank (LDC99T42). If you do not have that, train "
        "wsj_sample_catsa.jsonnet, which needs no licence: `python -m nltk.downloader treebank` "
        "fetches its data"
    ),
    "CTB_DIR": "the folder of the Chinese Treebank 5 (LDC2005T01)",
    "ATB_DIR": "the folder that holds parts 1 to 3 of the Arabic Treebank",
    "ZEN_DIR": "the folder of ZEN's checkpoint",
    "ELMO_OPTIONS": "ELMo's file of options",
    "ELMO_WEIGHTS": "ELMo's file of weights",
}
_VARIABLES |= dict.fromkeys(
    ("ICON_DIR", "MCTB_DIR"), "a folder with that treebank's train.txt, dev.txt and test.txt"
)
_VARIABLES |= dict.fromkeys(
    ("PTB_TAGS", "CTB_TAGS", "ATB_TAGS"),
    "a folder of predicted POS tags, with train.tags, dev.tags and test.tags, or to the word gold",
)


def config_folder() -> Path:
    """Return the folder of the shipped configs, in an installed package or in a clone."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "training_configs"
    if installed.is_dir():
        return installed
    return package.parent / "training_configs"


def find_config(name: str) -> str:
    """Return the path of the shipped config that has this bare name, with or without `.jsonnet`.

    Any other name is returned as it is, and so is one that a local file has.
    """
    if Path(name).name != name:
        return name
    spellings = (name, f"{name}.jsonnet")
    for folder in (Path(), config_folder()):
        for spelling in spellings:
            if (folder / spelling).is_file():
                return str(folder / spelling)
    return name


def evaluate_file(stock: Callable[..., str], *args: Any, **kwargs: Any) -> str:
    """Evaluate a jsonnet file. An import that is not beside it is taken from the shipped configs.

    This stands around the function that AllenNLP calls: see `compat/extension_points.py`.
    """
    return stock(*args, jpathdir=[str(config_folder())], **kwargs)


def unset_variable_advice(error: Exception) -> str | None:
    """Say which environment variable to set, if that is what jsonnet failed for.

    The answer goes on from the name of the config: "needs the environment variable ...".
    """
    unset = _UNSET.search(str(error))
    if unset is None:
        return None
    advice = f"needs the environment variable {unset[1]}. Set it"
    if unset[1] in _VARIABLES:
        advice += f" to {_VARIABLES[unset[1]]}"
    return advice
