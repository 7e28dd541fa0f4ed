"""The import path that the manual gives for this function."""

from sapar_allen.integrations.spacy_extensions import add_extensions

__all__ = ["add_extensions"]
