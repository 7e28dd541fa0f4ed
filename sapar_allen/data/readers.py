"""AllenNLP readers over the treebanks of `sapar_allen.corpora`."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, repeat, tee
from os import PathLike
from pathlib import Path
from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.common.util import END_SYMBOL, START_SYMBOL
from allennlp.data import DatasetReader, Instance, Token, TokenIndexer
from allennlp.data.fields import TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer

from sapar_allen.archive.run_files import has_weights
from sapar_allen.corpora.atb import ArabicTreebank
from sapar_allen.corpora.conll2012 import Conll2012
from sapar_allen.corpora.converted import Alpino, NegraExport, UniversalDependencies
from sapar_allen.corpora.ctb import ChineseTreebank
from sapar_allen.corpora.masc import Masc
from sapar_allen.corpora.psd import PennHistorical
from sapar_allen.corpora.ptb import PennTreebank
from sapar_allen.corpora.tagfile import with_tags
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.data.fields import (
    Example,
    NgramField,
    SentenceEdge,
    SentenceField,
    SpansField,
    TagsField,
)
from sapar_allen.errors import InputError
from sapar_allen.features.pieces import shortened
from sapar_allen.features.spelling import SPELLINGS
from sapar_allen.features.splitting.splitter import kept_splitter
from sapar_allen.trees.constraints import partial_marks
from sapar_allen.trees.functions import functions_of, without_functions
from sapar_allen.trees.tree import MAX_WORDS, UNKNOWN_TAG, Tree

logger = logging.getLogger(__name__)

_GOLD_TAGS = (
    "this model takes POS tags, and the gold ones would flatter it. Give predicted ones or `gold`: "
    """with --tags for `sapar`, or as '{"trees": "PATH", "tags": "FILE"}' for `allennlp evaluate`"""
)


@lru_cache(maxsize=2**15)
def _token(form: str, tag: str | None) -> Token:
    """Return the token for a word and its tag.

    Sentences share their tokens, which saves time in parsing and memory in training.
    """
    return Token(shortened(form), tag_=tag)


@DatasetReader.register("treebank")
class TreebankReader(DatasetReader):
    """Reads any bracketed file or folder. docs/reference/data.md has the paths and the options.

    A data path can also be `{"trees": PATH, "tags": FILE}`, to give the model predicted tags.
    """

    treebank_class = Treebank

    def __init__(
        self,
        token_indexers: dict[str, TokenIndexer] | None = None,
        encoding: str | None = None,
        skip_bad_trees: bool = False,
        drop_spare_s: bool = False,
        max_words: int = MAX_WORDS,
        function_tags: bool = False,
        spelling: str = "plain",
        language: str | None = None,
        needs_tokens: bool = False,
        traces: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        self._token_indexers = token_indexers or {"tokens": SingleIdTokenIndexer()}
        self.treebank = self.treebank_class(
            encoding or self.treebank_class.encoding, skip_bad_trees, drop_spare_s, function_tags
        )
        if spelling not in SPELLINGS:
            raise ConfigurationError(f"spelling: {spelling!r} is none of {', '.join(SPELLINGS)}")
        self.max_words = max_words
        self._spell = SPELLINGS[spelling]
        self.language = language
        self.needs_tokens = needs_tokens
        self.learns_traces = traces  # the callback `calibrate` sees to it
        folder = self.serialization_dir  # an archive's is gone once it has been loaded
        self._is_of_an_archive = bool(folder) and has_weights(Path(folder))
        self.splitter = kept_splitter(Path(folder)) if self._is_of_an_archive else None

    @property
    def needs_pos_tags(self) -> bool:
        """Whether an indexer reads POS tags, which makes them an input of the model."""
        indexers = self._token_indexers.values()
        return any(getattr(indexer, "_feature_name", None) == "tag_" for indexer in indexers)

    def _read(self, data_path: Any) -> Iterator[Instance]:
        """Yield an instance for each tree of this worker's share, with its number."""
        tag_file = None
        if not isinstance(data_path, (str, PathLike)):
            if set(data_path) != {"trees", "tags"}:
                raise InputError("a data path is a string, or has the keys `trees` and `tags`")
            data_path, tag_file = data_path["trees"], data_path["tags"]
        if self._is_of_an_archive and self.needs_pos_tags and not tag_file:
            raise InputError(_GOLD_TAGS)
        examples = enumerate(self._examples(str(data_path), tag_file))
        for number, (tree, tags, has_functions) in self.shard_iterable(examples):
            gold = without_functions(tree) if has_functions else tree
            instance = self.text_to_instance(
                tree.words, tags, gold, with_functions=tree if has_functions else None
            )
            field = instance["sentences"]
            field.metadata = replace(field.metadata, number=number)
            yield instance

    def _examples(
        self, data_path: str, tag_file: str | None
    ) -> Iterator[tuple[Tree, Sequence[str], bool]]:
        """Yield each tree, the tags to give the model, and if its file has function tags."""
        first, second = tee(self._trees(data_path))
        trees = (tree for tree, _ in first)
        tagged = with_tags(trees, tag_file) if tag_file else ((tree, tree.tags) for tree in trees)
        marks = (marked for _, marked in second)
        for number, ((tree, tags), marked) in enumerate(zip(tagged, marks, strict=True), 1):
            if len(tree.words) <= self.max_words:
                yield tree, tags, marked
                continue
            problem = f"{data_path}, tree {number}: {len(tree.words)} words, over `max_words`"
            if not self.treebank.skip_bad_trees:
                raise InputError(f"{problem} ({self.max_words}). Raise it, or set `skip_bad_trees`")
            logger.warning("skipping %s", problem)

    def _trees(self, data_path: str) -> Iterator[tuple[Tree, bool]]:
        """Yield each tree, and whether its file has function tags to learn from.

        A file with no function tag at all must not teach that its phrases have none.
        """
        if not self.treebank.function_tags:
            yield from zip(self.treebank.read(data_path), repeat(False))
            return
        for _, pairs in groupby(self.treebank.read_by_file(data_path), key=lambda pair: pair[0]):
            trees = [tree for _, tree in pairs]
            marked = any(functions_of(bracket.label) for tree in trees for bracket in tree.brackets)
            yield from zip(trees, repeat(marked))

    def text_to_instance(
        self,
        words: Sequence[str],
        tags: Sequence[str] | None = None,
        gold: Tree | None = None,
        *,
        escaped: bool = False,
        with_functions: Tree | None = None,
    ) -> Instance:
        """Return a sentence as the fields that a parser's `forward` takes.

        Args:
            words: Its words.
            tags: The POS tags to give the model.
            gold: The tree to learn, which may be partial.
            escaped: Says that the words are a tree's leaves already, as a gold tree's are.
            with_functions: `gold` with its function tags, if its file has any.
        """
        forms = list(map(self._spell, words))
        tokens = [
            SentenceEdge(START_SYMBOL, tag_=START_SYMBOL),
            *map(_token, forms, tags or repeat(None)),
            SentenceEdge(END_SYMBOL, tag_=END_SYMBOL),
        ]
        fields = {"tokens": TextField(tokens), "ngrams": NgramField(forms)}
        sentence = Example(
            words, tags, gold, escaped or gold is not None, with_functions=with_functions
        )
        if gold is not None and (partial := partial_marks(gold)):
            sentence = replace(sentence, gold=None, partial=partial)
            known = [None if tag == UNKNOWN_TAG else tag for tag in gold.tags]
            fields.update(spans=SpansField(partial.labelled_spans()), tags=TagsField(known))
        elif gold is not None:
            fields.update(spans=SpansField(gold.spans()), tags=TagsField(gold.tags))
        return Instance({**fields, "sentences": SentenceField(sentence)})

    def apply_token_indexers(self, instance: Instance) -> None:
        """Give an instance this reader's indexers, which it is made without."""
        instance["tokens"].token_indexers = self._token_indexers


@DatasetReader.register("ptb")
class PennTreebankReader(TreebankReader):
    """Reads the Penn Treebank, which is the paper's English data (Section 3.1)."""

    treebank_class = PennTreebank


@DatasetReader.register("masc")
class MascReader(TreebankReader):
    """Reads the trees of MASC, the Manually Annotated Sub-Corpus of American English."""

    treebank_class = Masc


@DatasetReader.register("psd")
class PennHistoricalReader(TreebankReader):
    """Reads `.psd` files, the format of the Penn historical corpora."""

    treebank_class = PennHistorical


@DatasetReader.register("conll2012")
class Conll2012Reader(TreebankReader):
    """Reads the trees in the columns of CoNLL-2012 files, such as those of OntoNotes."""

    treebank_class = Conll2012


@DatasetReader.register("conllu")
class ConlluReader(TreebankReader):
    """Reads a treebank of Universal Dependencies, and converts it to phrases."""

    treebank_class = UniversalDependencies


@DatasetReader.register("negra")
class NegraReader(TreebankReader):
    """Reads Negra's export format, with its crossing branches raised."""

    treebank_class = NegraExport


@DatasetReader.register("alpino")
class AlpinoReader(TreebankReader):
    """Reads Alpino's XML, with its crossing branches raised."""

    treebank_class = Alpino


@DatasetReader.register("ctb")
class ChineseTreebankReader(TreebankReader):
    """Reads the Penn Chinese Treebank, which is the paper's Chinese data (Section 3.1)."""

    treebank_class = ChineseTreebank


@DatasetReader.register("atb")
class ArabicTreebankReader(TreebankReader):
    """Reads the Penn Arabic Treebank, which is the paper's Arabic data (Section 3.1)."""

    treebank_class = ArabicTreebank
    treebank: ArabicTreebank

    def __init__(self, short_tags: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.treebank.short_tags = short_tags
