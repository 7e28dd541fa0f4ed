"""Where release 0.1.0 had these names."""

from sapar_allen.errors import ParseError
from sapar_allen.parsing.parser import Parser
from sapar_allen.parsing.result import Constituent
from sapar_allen.parsing.result import Result as ParsedSentence

__all__ = ["Constituent", "ParseError", "ParsedSentence", "Parser"]
