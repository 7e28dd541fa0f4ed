"""MASC, the Manually Annotated Sub-Corpus of the American National Corpus: 19 genres of English."""

import csv
import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from sapar_allen.corpora.datapath import DataPath, corpus_files, refuse_copies
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError
from sapar_allen.files.lines import read_lines
from sapar_allen.patterns import lazy_re
from sapar_allen.trees.cleaning import MARKUP_TAG
from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.nodes import from_nodes, to_nodes
from sapar_allen.trees.tree import Tree

# Each genre's documents for dev and for test. All the others are for training. Three genres have
# two documents only, and so none for training.
_HELD_OUT = {
    "blog": ("Seedbombing", "lessig_blog-carbon"),
    "court": ("Day3PMSession", "Lessig-court-transcript"),
    "debate": ("2nd_Gore-Bush", "3rd_Bush-Kerry"),
    "email": ("lists-003-2173878", "lists-003-2137010 54536"),
    "essays": ("Madame_White_Snake", "Homosexuality"),
    "face-to-face": ("PolkMaria", "ReidSandra"),
    "ficlets": ("1401", "1399"),
    "fiction": ("lw1", "cable_spool_fort"),
    "government": ("LSC-Protocol_Regarding_Access", "Env_Prot_Agency-nov1"),
    "jokes": ("jokes12", "jokes9"),
    "journal": ("Article247_327", "ArticleIP_1059"),
    "letters": ("NWF1", "hsus4"),
    "movie scripts": ("JurassicParkIV-Scene_1", "JurassicParkIV-INT"),
    "newspaper": ("NYTnewswire4", "NYTnewswire1"),
    "non-fiction": ("chZ", "ch5"),
    "spam": ("111400", "ucb31 114448"),
    "technical": ("pmed.0010029", "1468-6708-3-3"),
    "travel guides": ("IntroHongKong", "IntroDublin"),
    "twitter": ("tweets2", "tweets1"),
}
_SPLIT_OF = {
    document.lower(): split
    for documents in _HELD_OUT.values()
    for split, names in zip(("dev", "test"), documents, strict=True)
    for document in names.split()
}
# These are the LDC's and overlap the Penn Treebank, or their terms are unclear.
_LEFT_OUT = lazy_re(r"wsj_.*|sw\d.*|20000815_afp_arb|kauffman3")
_DOCUMENT = lazy_re(r"(.+)\.mrg")
_INDEX = "INDEX.tsv"

_PARENTHESES = ("-LRB-", "-RRB-")
_SPELLINGS = {"$$": "/", "RSQUO": "’", "XTILDE": "~", "n?t": "n't"}
_TAGS = {"PRO$": "PRP$", "HVS": "VBZ", "BES": "VBZ", "D": "DT", "-LSB-": "-LRB-", "-RSB-": "-RRB-"}
_TAGS |= {"ADJP": "JJ", "ADVP": "RB", "INTJ": "UH", "NP": "NN", "NML": "NN", "PRT": "RP"}
_TAGS |= dict.fromkeys(("EDITED", "FRAG", "PP", "QP", "SBAR", "WHNP", "WHPP"), "XX")
PHRASE_LABELS = frozenset(
    re.findall(
        r"\w+",
        "TOP ADJP ADVP CONJP EDITED FRAG INTJ LST NAC NML NP NX PP PRN PRT QP RRC S SBAR SBARQ "
        "SINV SQ UCP VP WHADJP WHADVP WHNP WHPP X",
    )
)


@dataclass
class Masc(Treebank):
    """Reads MASC, mends its slips, and splits it by document so that every genre is tested.

    It takes one .mrg file a document, or larger files whose documents INDEX.tsv lists.
    """

    knows_markup: ClassVar[bool] = True

    def files(self, path: DataPath) -> list[Path]:
        """Return a split's files. With an index that is all of them, and `lines` chooses."""
        if not path.location.is_dir():
            return [path.location]
        if path.split not in ("", "train", "dev", "test"):
            raise InputError(f"unknown split #{path.split}: use train, dev or test")
        found = corpus_files(path.location, _DOCUMENT)
        if (path.location / _INDEX).is_file():
            return [file for _, file in found]
        return refuse_copies([file for name, file in found if _is_in(name[1], path.split)])

    def lines(self, file: Path, split: str) -> Iterator[str]:
        """Return a file's lines. With an index, those of documents outside the split are blank."""
        index = file.with_name(_INDEX)
        if not index.is_file():
            return super().lines(file, split)
        wanted: set[int] = set()
        for row in csv.DictReader(read_lines(index), delimiter="\t"):
            if row["genre"] == file.stem and _is_in(row["document"].lower(), split):
                first = int(row["first_line"])
                wanted.update(range(first, first + int(row["lines"])))
        # The other documents' lines become blank, so that line numbers stay right.
        numbered = enumerate(super().lines(file, split), start=1)
        return (line if number in wanted else "" for number, line in numbered)

    def prepare(self, line: str) -> str:
        """Give an empty element the brackets that it lacks in `(NP -NONE- *)`."""
        return re.sub(r"\((NP\S*) -NONE- ([^\s()]+)\)", r"(\1 (-NONE- \2))", line)

    def mend(self, raw: Tree) -> Tree:
        """Repair stray tags, spellings, straight quotes and brackets with no label.

        Markup gets a tag by which the clean-up removes it.
        """
        words, tags = [], []
        for tag, word in zip(raw.tags, raw.words, strict=True):
            if tag == "CODE" and word in _PARENTHESES:
                tag = word
            elif tag in ("CODE", "SU"):
                tag = MARKUP_TAG
            tags.append(_TAGS.get(bare_label(tag), tag))
            words.append(_spelled(word, tag))
        # An inner bracket with no label gets one that `adapt` removes.
        inner = [
            bracket if bracket.label else bracket._replace(label="REF")
            for bracket in raw.brackets[1:]
        ]
        return Tree(tuple(words), tuple(_paired_quotes(tags)), (*raw.brackets[:1], *inner))

    def adapt(self, tree: Tree, split: str) -> Tree:
        """Call an equation NP, and dissolve any other phrase that is not in `PHRASE_LABELS`."""
        root = to_nodes(tree)
        for phrase in root.phrases():
            for child in list(phrase.children):
                if child.kind == "EQUA":
                    child.label = "NP"
                elif child.children and child.kind not in PHRASE_LABELS:
                    phrase.dissolve(child)
        return from_nodes(root)


def _is_in(document: str, split: str) -> bool:
    """Say if a document is one that we use, and in this split. An empty split means any."""
    return not _LEFT_OUT.fullmatch(document) and split in ("", _SPLIT_OF.get(document, "train"))


def _spelled(word: str, tag: str) -> str:
    """Return a word with the characters that the corpus has escaped or lost put back."""
    for written, meant in _SPELLINGS.items():
        word = word.replace(written, meant)
    if word.startswith("&#"):
        word = html.unescape(word)
    # A question mark stands where a character was lost.
    if tag == "POS" and word.startswith("?"):
        return "'" + word[1:]
    if set(word) == {"?"}:
        return {"HYPH": "-", '"': '"'}.get(tag, word)
    return word


def _paired_quotes(tags: list[str]) -> Iterator[str]:
    """Yield the tags, with that of each straight quote turned to an opening or a closing one.

    They take turns to open and close. If their number is odd and the first follows a stop or a
    comma, that one closes.
    """
    quotes = [k for k, tag in enumerate(tags) if tag in ('"', "'")]
    is_inside = len(quotes) % 2 == 1 and quotes[0] > 0 and tags[quotes[0] - 1] in ".,"
    for position, tag in enumerate(tags):
        if position in quotes:
            tag = "''" if is_inside else "``"
            is_inside = not is_inside
        yield tag
