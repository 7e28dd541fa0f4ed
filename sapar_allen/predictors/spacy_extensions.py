"""`add_extensions`, at the import path that the manual gives for it."""

from sapar_allen.integrations.spacy_extensions import add_extensions

__all__ = ["add_extensions"]
