"""Write a model of benepar's as an unpacked archive of ours, with the same scores."""

import json
import pickle
from pathlib import Path
from typing import Any

import torch
import transformers

from sapar_allen.archive.benepar import BENEPAR_WEIGHTS
from sapar_allen.archive.configs import write_config
from sapar_allen.archive.format import mark_current_version
from sapar_allen.archive.run_files import FOLDER, encoder_file, write_once
from sapar_allen.archive.tensors import save_arrays
from sapar_allen.archive.vocabulary import LABELS, TAGS
from sapar_allen.data.indexer import describe_tokenizer
from sapar_allen.errors import ArchiveError
from sapar_allen.exporting.benepar_weights import our_weights
from sapar_allen.exporting.planning import Planner
from sapar_allen.predictors.archives import load_member
from sapar_allen.runtime.bert import is_bert

Json = dict[str, Any]

_ENCODER = "encoder"  # the name under which the archive keeps it
# A model does not state its language. Labels show the three treebanks that are spaced otherwise.
_SPACING_BY_LABELS = (
    ({"VSB", "VRD", "VPT", "VNV"}, "nothing"),  # Chinese
    ({"XP", "WHADVP", "WHNP", "WHPP"}, "spaces"),  # Arabic
    ({"PREDP", "SYN_REL"}, "spaces"),  # Hebrew
)


def convert(source: Path, folder: Path, precision: str | None) -> None:
    """Write the model of benepar's in `source` into the empty `folder`, and check that it loads.

    With a `precision`, the archive is exported too, and then runs without torch.
    """
    try:
        _write_archive(source, folder)
    except (KeyError, TypeError, AttributeError, RuntimeError, json.JSONDecodeError) as error:
        raise ArchiveError(f"this is not a model as benepar 0.2 saves them: {error!r}") from None
    planner = Planner(folder, load_member(folder, -1))
    if precision:
        planner.write_plan()
        planner.build_and_check(folder, precision)


def _write_archive(source: Path, folder: Path) -> None:
    """Write our config, tokenizer, vocabulary and weights, from benepar's files."""
    if not (source / "config.json").is_file():
        raise ArchiveError(f"there is no config.json beside {BENEPAR_WEIGHTS}")
    encoder = json.loads((source / "config.json").read_bytes())
    theirs = encoder.pop("benepar")
    sizes = theirs["hparams"]
    labels = _by_id(theirs["label_vocab"])[1:]  # the first is that of no phrase
    if sizes.get("use_chars_lstm") or not is_bert({"hidden_act": "gelu"} | encoder):
        kind = "a character LSTM" if sizes.get("use_chars_lstm") else encoder.get("model_type")
        raise ArchiveError(
            f"its encoder is {kind}. Only those with the layers of BERT can be converted"
        )
    spacing = next((kind for own, kind in _SPACING_BY_LABELS if own <= {*labels}), "guessed")

    (folder / FOLDER).mkdir()
    mark_current_version(folder)
    write_config(_config(sizes, spacing), folder)
    complete = transformers.AutoConfig.for_model(**encoder).to_json_string(use_diff=False)
    write_once(encoder_file(str(folder), _ENCODER, "config.json"), complete)
    pieces = json.loads(describe_tokenizer(_tokenizer(source))) | {"spacing": spacing}
    write_once(encoder_file(str(folder), _ENCODER, "pieces.json"), json.dumps(pieces))
    vocabulary = {
        "non_padded_namespaces": ["*labels", "*tags"],
        LABELS: [label.replace("::", " ") for label in labels],
    }
    if sizes.get("predict_tags"):
        vocabulary[TAGS] = _by_id(theirs["tag_vocab"])
    for name, entries in vocabulary.items():
        write_once(folder / f"vocabulary/{name}.txt", "".join(f"{entry}\n" for entry in entries))
    weights = our_weights(_tensors(source / BENEPAR_WEIGHTS), sizes)
    save_arrays({name: tensor.float().numpy() for name, tensor in weights.items()}, folder)


def _by_id(ids: dict[str, int]) -> list[str]:
    """Return the names of one of benepar's vocabularies, in the order of their ids."""
    names = {index: name for name, index in ids.items()}
    return [names[index] for index in range(len(names))]


def _tokenizer(source: Path) -> "transformers.PreTrainedTokenizerBase":
    """Load the Hugging Face tokenizer in a model's folder, and fetch nothing."""
    if not any(next(source.glob(name), None) for name in ("tokenizer.json", "vocab.*", "*.model")):
        raise ArchiveError("its tokenizer's files are missing")
    try:
        return transformers.AutoTokenizer.from_pretrained(
            source, trust_remote_code=False, local_files_only=True
        )
    except (OSError, ValueError) as error:
        raise ArchiveError(f"its tokenizer cannot be read: {error}") from None


def _tensors(file: Path) -> dict[str, torch.Tensor]:
    """Read a file of torch's weights, which may hold nothing but tensors."""
    try:
        return torch.load(file, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, EOFError, RuntimeError, OSError):
        raise ArchiveError(f"{file.name} is damaged, or holds more than tensors") from None


def _config(sizes: Json, spacing: str) -> Json:
    """Return the config of a chart parser with benepar's architecture.

    Args:
        sizes: benepar's `hparams`.
        spacing: What stands between the treebank's words: `nothing`, `spaces` or `guessed`.
    """
    words = {"type": "transformer_words", "model_name": _ENCODER}
    encoder = {"type": "projection", "hidden_dim": sizes["d_model"]}
    if sizes["use_encoder"]:
        encoder |= {
            "type": "factored_transformer",
            "num_layers": sizes["num_layers"],
            "num_heads": sizes["num_heads"],
            "head_dim": sizes["d_kv"],
            "feedforward_dim": sizes["d_ff"],
            "num_positions": sizes["encoder_max_len"],
        }
    return {
        "include_in_archive": [FOLDER],
        "dataset_reader": {
            "type": "treebank",
            "token_indexers": {"words": words},
            "spelling": "straight_quotes" if spacing == "guessed" else "typed",
            "needs_tokens": True,
        },
        "model": {
            "type": "chart_parser",
            "text_field_embedder": {"token_embedders": {"words": words}},
            "encoder": encoder,
            "span_extractor": {"type": "boundary_difference"},
            "hidden_dim": sizes["d_label_hidden"],
            "tag_hidden_dim": sizes.get("d_tag_hidden"),
            "pos_loss_weight": 5.0 if sizes.get("predict_tags") else 0.0,
            "force_root": sizes.get("force_root_constituent", True),
        },
    }
