"""The English constructions that can be searched for by name."""

from functools import cache
from pathlib import Path

from more_itertools import spy

from sapar_allen.errors import InputError
from sapar_allen.inputs.items import SentenceTree
from sapar_allen.inputs.trees import Document
from sapar_allen.trees.functions import functions_of
from sapar_allen.trees.nested import subject_starts

FILE = Path(__file__).with_name("constructions.txt")
_ENOUGH_TO_TELL = 100  # trees


@cache
def constructions() -> dict[str, str]:
    """Return each construction's pattern, by its name."""
    lines = FILE.read_text("utf-8").splitlines()
    rows = (line.split(maxsplit=1) for line in lines if line and not line.startswith("#"))
    return dict(rows)


def construction_pattern(name: str) -> str:
    """Return the pattern of the construction with this name, or raise an error that lists them."""
    pattern = constructions().get(name.lower().replace("_", "-").replace(" ", "-"))
    if pattern is None:
        raise InputError(
            f"there is no construction {name!r}. There are {', '.join(constructions())}. "
            f"Their patterns are in {FILE}"
        )
    return pattern


def with_function_tags(document: Document) -> Document:
    """Return a document, or raise an error if it lacks the function tags that the patterns use."""
    first, trees = spy(document.trees, _ENOUGH_TO_TELL)
    subjects = [subject for subject in first if subject]
    has_clauses = any(subject_starts(subject.tree) for subject in subjects)
    if has_clauses and not any(map(_has_functions, subjects)):
        raise InputError(
            f"{document.file or 'these trees'}: constructions need function tags such as SBJ, and "
            "there are none. Parse with --traces or traces=True, or search the text with --model"
        )
    return document._replace(trees=trees)


def _has_functions(subject: SentenceTree) -> bool:
    were_asked_for = any("functions" in note for note in subject.notes)
    return were_asked_for or any(functions_of(label) for label, *_ in subject.tree.brackets)
