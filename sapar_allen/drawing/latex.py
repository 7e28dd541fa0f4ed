"""Trees for LaTeX's package forest."""

from collections.abc import Iterable, Iterator

from sapar_allen.drawing.drawing import Drawing
from sapar_allen.drawing.letters import inert
from sapar_allen.trees.escapes import unescaped

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': "''",
    }
)


def latex_trees(drawings: Iterable[Drawing]) -> Iterator[str]:
    yield "% These trees need \\usepackage{forest}.\n"
    for drawing in drawings:
        yield f"\n% {inert(drawing.caption)}\n"
        for label, start, end in drawing.missing():
            words = " ".join(drawing.tree.words[start:end])
            yield inert(f"% missing: {label} over {words}") + "\n"
        yield f"\\begin{{forest}}\n{_forest(drawing)}\n\\end{{forest}}\n"


def _forest(drawing: Drawing) -> str:
    """Each word has a line, which starts with the phrases that open there."""
    tree = drawing.tree
    openings, closings = [""] * len(tree.words), [0] * len(tree.words)
    for (label, start, end), is_right in zip(tree.brackets, drawing.verdicts(), strict=True):
        openings[start] += f"[{_text(label)}{', text=red' * (is_right is False)} "
        closings[end - 1] += 1
    return "\n".join(
        f"  {opened}{_leaf(tag, word)}{']' * closed}"
        for opened, tag, word, closed in zip(openings, tree.tags, tree.words, closings, strict=True)
    )


def _leaf(tag: str, word: str) -> str:
    leaf = f"[{_text(unescaped(word))}]"
    return f"[{_text(tag)} {leaf}]" if tag else leaf


def _text(text: str) -> str:
    """The braces keep forest from reading a comma, a bracket or an equals sign."""
    return "{" + inert(text).translate(_ESCAPES) + "}"
