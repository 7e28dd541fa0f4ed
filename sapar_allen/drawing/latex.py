"""Trees for LaTeX's package forest."""

from collections.abc import Iterable, Iterator

from sapar_allen.drawing.arrows import arrows_of
from sapar_allen.drawing.drawing import Drawing
from sapar_allen.drawing.letters import inert, runs_leftwards
from sapar_allen.trees.nested import parents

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
    """Yield a `forest` environment for each tree, after comments with its caption and misses."""
    yield "% These trees need \\usepackage[linguistics]{forest}.\n"
    for drawing in drawings:
        yield f"\n% {inert(drawing.caption)}\n"
        for label, start, end in drawing.missing():
            words = " ".join(drawing.tree.words[start:end])
            yield inert(f"% missing: {label} over {words}") + "\n"
        direction = "  for tree={reversed=true}\n" if runs_leftwards(drawing.tree.words) else ""
        yield f"\\begin{{forest}}\n{direction}{_forest(drawing)}\n\\end{{forest}}\n"


def _forest(drawing: Drawing) -> str:
    """Return a tree in forest's brackets.

    Each word has a line, which starts with the phrases that open there.
    """
    tree, words = drawing.tree, drawing.words()
    arrows = arrows_of(tree)
    names = {arrow.leaf: f", name=gap{arrow.leaf}" for arrow in arrows}
    targets = {arrow.number for arrow in arrows}
    options = [names.get(position, "") for position in range(len(words))]
    leaves = list(map(_leaf, drawing.tags(), words, options))
    openings = [""] * len(words)
    closings = [0] * len(words)
    has_phrases = set(parents(tree)[0])
    verdicts = drawing.verdicts()
    for index in range(drawing.first_shown(), len(tree.brackets)):
        label, start, end = tree.brackets[index]
        if (
            drawing.is_textbook
            and index not in has_phrases
            and end - start > 1
            and not any(options[start:end])
        ):
            roofed = f"[{_text(' '.join(words[start:end]))}, roof]"
            leaves[start:end] = [roofed, *[""] * (end - start - 1)]
        colour = ", text=red" if verdicts[index] is False else ""
        name = f", name=phrase{index}" if index in targets else ""
        openings[start] += f"[{_text(label)}{colour}{name} "
        closings[end - 1] += 1
    rows = zip(openings, leaves, closings, strict=True)
    lines = [opened + leaf + "]" * closed for opened, leaf, closed in rows]
    lines += [
        f"\\draw[->, dashed] (gap{leaf}) to[out=south, in=south] (phrase{number});"
        for leaf, number, *_ in arrows
    ]
    return "\n".join(f"  {line}" for line in lines if line)


def _leaf(tag: str, word: str, options: str) -> str:
    leaf = f"[{_text(word)}{options}]"
    return f"[{_text(tag)} {leaf}]" if tag else leaf


def _text(text: str) -> str:
    """Return a node's text in braces, so that forest reads no comma, bracket or `=` in it."""
    return "{" + escaped(text) + "}"


def escaped(text: str) -> str:
    """Return LaTeX that prints this text as it is."""
    return inert(text).translate(_ESCAPES)
