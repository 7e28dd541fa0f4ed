"""Which format a file's name stands for."""

from collections.abc import Iterable
from pathlib import Path

from sapar_allen.errors import InputError
from sapar_allen.files.tables import TABLE_SUFFIXES

SUFFIXES = {
    "csv": (".csv", ".tsv"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "trees": (".mrg", ".tree", ".trees", ".parse", ".ptb", ".penn", ".fid"),
}
PLAIN_SUFFIXES = (".txt", ".text", ".md", "")
OFFICE_SUFFIXES = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".xls", ".xlsx", ".ods")
_OUTPUT_SUFFIXES = {
    "jsonl": SUFFIXES["jsonl"],
    "trees": SUFFIXES["trees"],
    "conllu": (".conllu", ".conll"),
    "phrases": TABLE_SUFFIXES,
}


def suffix_of(file: Path) -> str:
    return Path(file.name.lower().removesuffix(".gz")).suffix


def format_among(files: Iterable[Path], *, is_table: bool) -> str | None:
    """Return None for plain text. In a folder that wins over tables, and those over all else."""
    found = set(map(suffix_of, files))
    if is_table:
        return "csv" if found & {*SUFFIXES["csv"]} or not found & {*SUFFIXES["jsonl"]} else "jsonl"
    if found & {".txt", ".text"}:
        return None
    return next((name for name, suffixes in SUFFIXES.items() if found & {*suffixes}), None)


def output_format_of(output: Path) -> str | None:
    """Return None if the name does not tell."""
    suffix = output.suffix.lower()
    if suffix in OFFICE_SUFFIXES:
        raise InputError(
            f"{output}: there is no such output format. "
            "End the name in .jsonl, .trees, .conllu, .csv or .parquet"
        )
    return next((name for name, known in _OUTPUT_SUFFIXES.items() if suffix in known), None)
