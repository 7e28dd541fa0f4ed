"""Random trees as text, built with nothing from the package."""

LABELS = ["S", "NP", "VP", "ADVP", "PRT", "NP-SBJ", "NP=2", "PP-LOC-1", "ADVP|PRT", "S1", "TOP"]


def random_brackets(rng, leaves, labels=LABELS):
    """Return a random forest over the leaves, with unary chains and flat phrases."""
    if len(leaves) == 1:
        text = leaves[0]
    else:
        cuts = sorted(rng.sample(range(1, len(leaves)), rng.randint(1, min(3, len(leaves) - 1))))
        parts = [leaves[a:b] for a, b in zip([0, *cuts], [*cuts, len(leaves)], strict=True)]
        text = " ".join(random_brackets(rng, part, labels) for part in parts)
    for _ in range(rng.choice([0, 0, 1, 1, 1, 2])):
        text = f"({rng.choice(labels)} {text})"
    return text
