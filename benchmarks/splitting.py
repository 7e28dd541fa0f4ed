"""Score the splitting of sentences and words against a CoNLL-U file, paragraph by paragraph.

A sentence or word is right if it has a gold one's first and last character. Both sides' words
are first cut at hyphens, which the treebanks split differently.
"""

import argparse
import lzma
import re
import time
from collections.abc import Iterator
from pathlib import Path

from common import report
from more_itertools import chunked
from nltk.tokenize.treebank import TreebankWordDetokenizer

from sapar_allen.corpora.treebank import Treebank
from sapar_allen.text.sentences import split_sentences
from sapar_allen.trees.escapes import unescaped

Paragraph = list[tuple[str, list[str]]]  # each sentence's text and words


def paragraphs(path: Path) -> list[Paragraph]:
    saved = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    found: list[Paragraph] = []
    for block in saved.decode().strip().split("\n\n"):
        if not found or re.search("^# new(par|doc)", block, re.M):
            found.append([])
        text = re.findall("^# text = (.*)", block, re.M)[0]
        found[-1].append((text, re.findall(r"^\d+\t([^\t]+)", block, re.M)))
    return found


def treebank_paragraphs(path: Path) -> list[Paragraph]:
    """A treebank has no text, so its words are joined, and each five sentences are a paragraph."""
    sentences = [list(map(unescaped, tree.words)) for tree in Treebank().read(path)]
    join = TreebankWordDetokenizer().detokenize
    return list(chunked(((join(words), words) for words in sentences), 5))


def in_lower_case(text: str) -> str:
    return re.sub("[A-Za-z]", lambda letter: letter[0].lower(), text, count=1)


def places(units: list[str]) -> Iterator[tuple[int, int]]:
    """Count characters other than white space."""
    start = 0
    for unit in units:
        end = start + len("".join(unit.split()))
        yield start, end
        start = end


def at_hyphens(words: list[str]) -> list[str]:
    return [part for word in words for part in re.findall("-|[^-]+", word)]


def f1(pairs: list[tuple[list[str], list[str]]]) -> float:
    right = sum(len(set(places(gold)) & set(places(ours))) for gold, ours in pairs)
    return 200 * right / sum(len(gold) + len(ours) for gold, ours in pairs)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("path", type=Path, help="a CoNLL-U file, or a treebank")
    options.add_argument("--every", type=int, metavar="N", help="score each Nth paragraph alone")
    options.add_argument("--lower", action="store_true", help="start each sentence in lower case")
    options.add_argument("--json", action="store_true")
    args = options.parse_args()
    is_treebank = ".conllu" not in args.path.suffixes
    gold = treebank_paragraphs(args.path) if is_treebank else paragraphs(args.path)
    gold = gold[1 :: args.every] if args.every else gold
    if args.lower:
        gold = [[(in_lower_case(text), words) for text, words in paragraph] for paragraph in gold]
    texts = [" ".join(text for text, _ in paragraph) for paragraph in gold]
    start = time.perf_counter()
    found = [list(split_sentences([text])) for text in texts]
    seconds = time.perf_counter() - start
    sentences, words = [], []
    for theirs, ours in zip(gold, found, strict=True):
        sentences.append(([text for text, _ in theirs], [x.text for x in ours]))
        their_words = [word for _, own in theirs for word in own]
        words.append(
            (at_hyphens(their_words), at_hyphens([w for x in ours for w in x.found.words]))
        )
    results = {"paragraphs": len(gold), "sentence_f1": f1(sentences), "token_f1": f1(words)}
    report(results | {"words_a_second": sum(len(x) for x, _ in words) / seconds}, args.json)


if __name__ == "__main__":
    main()
