"""Choose a treebank's reader by name: `sapar_allen.read_trees`."""

import os
from collections.abc import Iterator

from sapar_allen.corpora.atb import ArabicTreebank
from sapar_allen.corpora.conll2012 import Conll2012
from sapar_allen.corpora.converted import Alpino, NegraExport, UniversalDependencies
from sapar_allen.corpora.ctb import ChineseTreebank
from sapar_allen.corpora.datapath import DataPath, all_files, unpacked_name
from sapar_allen.corpora.masc import Masc
from sapar_allen.corpora.psd import PennHistorical
from sapar_allen.corpora.ptb import PennTreebank
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError
from sapar_allen.process import option_name
from sapar_allen.trees.tree import Tree

READERS = {
    "treebank": Treebank,
    "ptb": PennTreebank,
    "ctb": ChineseTreebank,
    "atb": ArabicTreebank,
    "masc": Masc,
    "psd": PennHistorical,
    "conll2012": Conll2012,
    "conllu": UniversalDependencies,
    "negra": NegraExport,
    "alpino": Alpino,
}


def read_trees(
    path: str | os.PathLike[str],
    *,
    reader: str | None = None,
    encoding: str | None = None,
    skip_bad_trees: bool = False,
    drop_spare_s: bool = False,
    short_tags: bool = False,
    function_tags: bool = False,
) -> Iterator[Tree]:
    """Yield each `Tree` of a treebank in order, cleaned as for training and scoring.

    The clean-up removes empty elements and function tags, and gives each tree the root `TOP`. A
    tree that cannot be read raises an `InputError` that names its file and line.

    Args:
        path: A file, a folder, or a folder with a split, as in `corpus#dev`. `nltk:treebank` is
            NLTK's sample of the Penn Treebank, and `-` is standard input.
        reader: The corpus whose file names, splits and quirks to expect: `ptb`, `ctb` or `atb` (the
            Penn, Chinese or Arabic Treebank), `masc`, `psd` (the Penn historical corpora),
            `conll2012`, `conllu` (Universal Dependencies), `negra` or `alpino`. The default is
            `treebank`, which reads brackets and the last three formats, or `ptb` for NLTK's sample.
        encoding: The files' encoding. The default is UTF-8, or GB18030 for `ctb`.
        skip_bad_trees: Whether to warn of a tree that cannot be read, and go on without it.
        drop_spare_s: Whether to remove an S that stands just below the root and over one other
            phrase with the same words, as in the Genia corpus.
        short_tags: For `atb` alone, whether to map its long tags to the short ones of the Bies set.
        function_tags: Whether phrases keep their function tags, as in `NP-SBJ`.
    """
    treebank = treebank_for(
        os.fspath(path),
        reader=reader,
        encoding=encoding,
        skip_bad_trees=skip_bad_trees,
        drop_spare_s=drop_spare_s,
        short_tags=short_tags,
        function_tags=function_tags,
    )
    return treebank.read(os.fspath(path))


def treebank_for(
    path: str,
    *,
    reader: str | None = None,
    encoding: str | None = None,
    skip_bad_trees: bool = False,
    drop_spare_s: bool = False,
    short_tags: bool = False,
    function_tags: bool = False,
) -> Treebank:
    """Return the reader for a data path, set up with the options that `read_trees` explains."""
    kind = READERS[reader_name(path, reader)]
    treebank = kind(encoding or kind.encoding, skip_bad_trees, drop_spare_s, function_tags)
    if isinstance(treebank, ArabicTreebank):
        treebank.short_tags = short_tags
    elif short_tags:
        raise InputError(f"{option_name('short_tags')} goes with {option_name('reader', 'atb')}")
    return treebank


def reader_name(path: str, reader: str | None) -> str:
    """Return a key of `READERS`: the reader that was asked for, or else the path's default."""
    default = "ptb" if path.startswith("nltk:") else "treebank"
    name = (reader or default).lower()
    if name not in READERS:
        raise InputError(f"there is no reader {reader!r}. Use one of {', '.join(READERS)}")
    return name


def reader_by_file_names(data_path: str) -> str:
    """Return the name of the reader whose corpus names its files as these are, or `treebank`.

    A reader takes only its own corpus's files. So it is not chosen for a folder in which most of
    the files with the same suffix have other names.
    """
    location = DataPath.parse(data_path).location
    files = all_files(location) if location.is_dir() else [location]
    names = [unpacked_name(file) for file in files]
    for reader, kind in READERS.items():
        own = [name for name in names if kind.file_name and kind.file_name.fullmatch(name)]
        suffixes = tuple({os.path.splitext(name)[1] for name in own})
        alike = [name for name in names if name.endswith(suffixes)]
        if len(own) > len(alike) / 2:
            return reader
    return "treebank"
