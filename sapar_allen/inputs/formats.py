"""Which format a file's name stands for."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sapar_allen.corpora.datapath import is_data, unpacked_name
from sapar_allen.documents.kinds import DOCUMENTS, MARKUP
from sapar_allen.errors import InputError
from sapar_allen.files.tables import TABLE_SUFFIXES

_OF_BRACKETS = (".mrg", ".tree", ".trees", ".parse", ".ptb", ".penn", ".fid")
SUFFIXES = {
    "csv": (".csv", ".tsv"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "trees": (*_OF_BRACKETS, ".conllu", ".export"),
}
TABLES = ("csv", "xlsx", "parquet")
_PLAIN_SUFFIXES = (".txt", ".text", "")
_OWN_FORMATS = {suffix: name for name, kind in DOCUMENTS.items() for suffix in kind.suffixes}
_OWN_FORMATS |= {".xlsx": "xlsx", ".xlsm": "xlsx", ".parquet": "parquet"}
_SAVE_AS = {".doc": ".docx", ".rtf": ".docx", ".xls": ".xlsx", ".ods": ".xlsx"}
_MISNAMED = {
    rb"%PDF-\d": "a PDF file. End its name in .pdf",
    rb"PK\x03\x04": "a zip file, as Word's and Excel's are. End its name in .docx, .odt or .xlsx",
    rb"\{\\rtf": "an RTF file. Save it as .docx",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html[ >])": "HTML. End its name in .html",
}
_OUTPUT_SUFFIXES = {
    "jsonl": SUFFIXES["jsonl"],
    "trees": _OF_BRACKETS,
    "conllu": (".conllu", ".conll"),
    "phrases": TABLE_SUFFIXES,
}


def suffix_of(file: Path) -> str:
    """Return a file's suffix in lower case, looking past a last `.gz` or `.xz`.

    What follows the last dot of `Essay by J. Smith` or `Draft 1.2` is no suffix.
    """
    if re.search(r"\b[A-Z]\.[A-Z][a-z]{3,}$", file.name):  # an initial and a name
        return ""
    suffix = Path(unpacked_name(file)).suffix
    return suffix if re.fullmatch(r"\.(?!\d+$)\w+", suffix) else ""


def format_among(files: Iterable[Path], *, is_table: bool) -> str | None:
    """Return the format that the files' suffixes name, or None for plain text.

    In a folder, plain text wins over tables, and those over all else. `is_table` says that the
    user has named a text column. A README or a licence has no say.
    """
    files = list(files)
    found = set(map(suffix_of, list(filter(is_data, files)) or files))
    if is_table:
        return "csv" if found & {*SUFFIXES["csv"]} or not found & {*SUFFIXES["jsonl"]} else "jsonl"
    if found & {".txt", ".text"}:
        return None
    return next((name for name, suffixes in SUFFIXES.items() if found & {*suffixes}), None)


def has_documents(files: Iterable[Path]) -> bool:
    """Say if any file is a document, such as a PDF. A README in Markdown does not count."""
    return any(_OWN_FORMATS.get(suffix_of(file)) in {*DOCUMENTS} - {"markdown"} for file in files)


def is_read_with(file: Path, input_format: str, *, among_documents: bool) -> bool:
    """Say if a folder's file is read, where the folder's format is this."""
    suffix = suffix_of(file)
    if input_format in _OWN_FORMATS.values():
        return _OWN_FORMATS.get(suffix) == input_format
    if suffix in _PLAIN_SUFFIXES or _OWN_FORMATS.get(suffix) in MARKUP:
        return among_documents or input_format not in SUFFIXES
    return suffix in (*SUFFIXES.get(input_format, ()), *_OWN_FORMATS, *_SAVE_AS)


def format_of(file: Path, usual: str, *, is_asked: bool) -> str:
    """Return the format in which one file is read, where `usual` is that of the whole input.

    A document's suffix wins, unless markup was asked to be read as lines, records or such.
    """
    own = _OWN_FORMATS.get(suffix_of(file))
    if own is None or (is_asked and usual != "text" and (own in MARKUP or usual in DOCUMENTS)):
        return usual
    return own


def is_plain(file: Path) -> bool:
    """Say if a file's suffix is that of plain text."""
    return suffix_of(file) in _PLAIN_SUFFIXES


def check_readable(file: Path, *, as_text: bool) -> None:
    """Raise an error for a format that we do not read, or for a document that is named as text."""
    if better := _SAVE_AS.get(suffix_of(file)):
        raise InputError(f"{file} has a format that is not read. Save it as {better}")
    if as_text and file.is_file():
        with suppress(OSError), file.open("rb") as stream:  # its reader will report that
            start = stream.read(200)
            for mark, what in _MISNAMED.items():
                if re.match(mark, start):
                    raise InputError(f"{file} is not plain text, but {what}")


def output_format_of(output: Path) -> str | None:
    """Return the output format that a file's name asks for, or None if it does not tell."""
    suffix = output.suffix.lower()
    if suffix in (*_SAVE_AS, ".pdf", ".docx", ".odt", ".xlsx"):
        raise InputError(
            f"{output}: there is no such output format. "
            "End the name in .jsonl, .trees, .conllu, .csv or .parquet"
        )
    return next((name for name, known in _OUTPUT_SUFFIXES.items() if suffix in known), None)
