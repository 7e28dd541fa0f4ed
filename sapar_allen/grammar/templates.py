"""How varied the shapes of a text's sentences are, by their templates."""

import math
from collections import Counter

COLUMNS = ("templates", "template_entropy", "template_repetition")


def diversity_of(templates: Counter[str]) -> dict[str, float | None]:
    """Return the measures of `COLUMNS`, given how many sentences have each template.

    The entropy is in bits. The repetition is the chance that two different sentences have one
    template (Simpson 1949), which does not depend on the text's length.
    """
    total = templates.total()
    entropy = sum(count / total * math.log2(total / count) for count in templates.values())
    equal_pairs = sum(count * (count - 1) for count in templates.values())
    repetition = equal_pairs / (total * (total - 1)) if total > 1 else None
    return dict(zip(COLUMNS, (len(templates), entropy if total else None, repetition), strict=True))
