"""Write CoNLL-U from a short notation: `form/TAG/head/relation`, and then any features."""


def conllu(*sentences):
    """`+` after a form means that no space follows it. `du=2` is a token for the next two words."""
    blocks = []
    for sentence in sentences:
        lines, count = [], 0
        for item in sentence.split():
            if "/" not in item:
                form, size = item.split("=")
                lines.append(f"{count + 1}-{count + int(size)}\t{form}" + "\t_" * 8)
                continue
            form, tag, head, relation, *features = item.split("/")
            count += 1
            space = "SpaceAfter=No" if form.endswith("+") else "_"
            form = form.removesuffix("+").replace("~", " ")
            columns = [count, form, "_", tag, "_", "|".join(features) or "_", head, relation, "_"]
            lines.append("\t".join(map(str, [*columns, space])))
        blocks.append("# sent_id = 1\n" + "\n".join(lines) + "\n\n")
    return "".join(blocks)


def toy_treebank(count):
    """Return sentences of a made-up language, in which `ka` is a clitic of the verb."""
    nouns, verbs = (
        ["mira", "tolo", "suna", "beki", "rano", "pali"],
        ["gedo", "humo", "vesi", "dalu"],
    )
    sentences = []
    for number in range(count):
        subject, other = nouns[number % 6], nouns[(number // 6 + number + 1) % 6]
        verb = verbs[number // 3 % 4]
        sentences.append(
            f"{subject.title()}/NOUN/2/nsubj {verb}+/VERB/0/root ka/PRON/2/obj "
            f"u/ADP/5/case {other}+/NOUN/2/obl ./PUNCT/2/punct"
        )
    return conllu(*sentences)
