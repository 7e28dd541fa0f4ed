"""Count the sentences and the documents that the language check refuses, and time it.

Each argument is one set: a treebank, a file of `.txt` with a sentence on each line, a file of
CoNLL-U, or a folder of those whose names start with their language, as in Universal Dependencies.
Of such a folder, the files in the model's own language are left out.

    python benchmarks/languages.py masc#test ud/test --model en_fast
"""

import argparse
import lzma
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sapar_allen import Parser
from sapar_allen.corpora.masc import Masc
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.files.lines import read_lines
from sapar_allen.text.context import with_contexts
from sapar_allen.text.language import refused_language

LENGTHS = {"any length": range(10_000), "5 to 8 words": range(5, 9), "longer": range(9, 10_000)}


class Example(NamedTuple):
    text: str
    words: int  # without punctuation
    document: str = ""  # empty where the set has no documents
    paragraph: int = 0


def examples_in(path: str, language: str) -> list[Example]:
    if path.endswith(".txt"):
        return [Example(line, len(line.split())) for line in read_lines(path) if line.strip()]
    if ".conllu" in path:
        return list(in_conllu(Path(path)))
    if files := sorted(Path(path).glob("*.conllu*")):
        foreign = (file for file in files if not file.name.startswith(f"{language}_"))
        return [one._replace(document="") for file in foreign for one in in_conllu(file)]
    treebank = (Masc if "masc" in path else Treebank)(skip_bad_trees=True)
    return [
        # A treebank marks no paragraphs, so each sentence is one.
        Example(" ".join(tree.words), sum(tag[0].isalpha() for tag in tree.tags), str(file), number)
        for number, (file, tree) in enumerate(treebank.read_by_file(path))
    ]


def in_conllu(file: Path) -> Iterator[Example]:
    content = lzma.decompress(file.read_bytes()) if file.suffix == ".xz" else file.read_bytes()
    document, paragraph = "", 0
    for block in content.decode().strip().split("\n\n"):
        lines = block.split("\n")
        comments = dict(line.partition(" = ")[::2] for line in lines if line.startswith("#"))
        rows = [line.split("\t") for line in lines if not line.startswith("#")]
        document = comments.get("# newdoc id", document)
        paragraph += "# newpar id" in comments
        tokens = [row for row in rows if row[0].isdigit()]
        text = comments.get("# text") or " ".join(row[1] for row in tokens)
        if tokens:
            yield Example(text, sum(row[3] != "PUNCT" for row in tokens), document, paragraph)


def refused_in_documents(examples: list[Example], language: str) -> dict[str, list[str]]:
    """Return the refused sentences of each document."""
    documents: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for one in examples:
        documents[one.document][one.paragraph].append(one.text)
    return {
        name: [
            text
            for text, context in with_contexts(paragraphs.values(), str)
            if refused_language(text, language, context)
        ]
        for name, paragraphs in documents.items()
    }


def share(refused: list[bool]) -> str:
    return f"{sum(refused)} of {len(refused)} refused ({sum(refused) / max(1, len(refused)):.2%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--language", default="en", help="the model's")
    parser.add_argument("--model", help="set the check's CPU time against this model's")
    parser.add_argument("--show", action="store_true", help="print the rarer outcome's sentences")
    args = parser.parse_args()
    for path in args.paths:
        examples, start = examples_in(path, args.language), time.process_time()
        found = [refused_language(one.text, args.language) for one in examples]
        each = (time.process_time() - start) / len(examples)
        print(f"{path}: {1e6 * each:.0f} microseconds a sentence")
        pairs = list(zip(examples, found, strict=True))
        for name, lengths in LENGTHS.items():
            print(
                f"  {name}:", share([bool(other) for one, other in pairs if one.words in lengths])
            )
        is_mostly_passed = 2 * found.count(None) > len(found)
        for one, other in pairs if args.show else ():
            if bool(other) == is_mostly_passed:
                print(f"    {other}: {one.text[:150]}")
        if examples[0].document:
            refused = refused_in_documents(examples, args.language)
            print("  documents:", share(list(map(bool, refused.values()))))
            for name, texts in refused.items() if args.show else ():
                print(*(f"    {name}: {text[:150]}\n" for text in texts), sep="", end="")
        if args.model and is_mostly_passed:
            model, some = Parser.load(args.model, any_language=True), examples[::5]
            start = time.process_time()
            list(model.parse_many(one.text for one in some))
            parsing = (time.process_time() - start) / len(some)
            print(f"  the check takes {each / parsing:.1%} of the time of {args.model}")


if __name__ == "__main__":
    main()
