"""The errors that this package raises on purpose. Each message is written for a user."""


class SaparError(Exception):
    """The base of every error that this package raises on purpose."""


class InputError(SaparError, ValueError):
    """Something is wrong with a user's file or record. The message says where and what."""


class PatternError(InputError):
    """A search pattern is wrong. The message points at the place."""


class IncompleteError(InputError):
    """Some records or files failed, and each was named. All the others are done."""


class ParseError(SaparError, ValueError):
    """A sentence has no parse. The message says why."""


class NonConstituentError(SaparError, ValueError):
    """A spaCy span is no phrase, word or sentence of the parse."""


class ArchiveError(SaparError, ValueError):
    """A model archive is damaged, unsafe, or from a later release."""


class ModelNotFoundError(ArchiveError, FileNotFoundError):
    """A name is neither an archive, nor a run's folder, nor a named model."""


class DownloadError(SaparError, OSError):
    """A model or its encoder could not be fetched, or not be stored."""


class MissingLibraryError(SaparError, ImportError):
    """AllenNLP, or a library of one of the extras, is absent. The message says what to run."""
