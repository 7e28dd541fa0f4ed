"""Where release 0.1.0 had these names. A pickled pipeline refers to them."""

from sapar_allen.integrations.spacy_component import SaparComponent, make_component

__all__ = ["SaparComponent", "make_component"]
