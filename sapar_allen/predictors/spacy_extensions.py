"""Where release 0.1.0 had these names."""

from sapar_allen.errors import NonConstituentError
from sapar_allen.integrations.spacy_extensions import add_extensions

__all__ = ["NonConstituentError", "add_extensions"]
