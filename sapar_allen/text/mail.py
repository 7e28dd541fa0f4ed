"""Sentences that end with no stop, in mail and posts whose lines were run together."""

from sapar_allen.patterns import lazy_re

_STAMP = r"\b\d\d?/\d\d?/\d{2,4},? \d\d?:\d\d(?::\d\d)?(?: [AP]M)?"
_ADDRESS = r"(?:https?://|www\.)\S{0,300}[\w/]|@[\w-]{1,60}(?:\.[\w-]{1,60}){1,6}>?"
_FAREWELL = (
    r"(?:Regards|(?:Best|Kind|Kindest|Warm|Warmest) regards|Sincerely|Cheers"
    r"|Yours (?:truly|sincerely|faithfully)),"
)
_OPENER = r"(?:The|This|These|It|I|We|Our|You|Your|He|She|They|There|Here|Please|Thanks)\b"
# Each matches up to the end of a sentence.
_ENDINGS = (
    rf"(?<!\b(?:On|At|at|By|by) ){_STAMP}(?= (?![AP]M\b|[A-Z]{{2,4}}\b)[A-Z])",
    rf"(?:{_ADDRESS})(?= (?:{_OPENER}|https?://|[A-Z][a-z]+:))",
    rf"{_FAREWELL}(?= [A-Z][a-z])",
    rf"\b[A-Z]\w{{1,30}} [A-Z][\w@]{{1,30}}(?= {_STAMP})",  # a sender
    rf"(?:^|(?<=[.?!] ))\(\w+(?: [\w:.-]+){{1,5}}\)(?= (?:{_OPENER}|On |In ))",  # a source
    rf"\b(?:Thanks|Cheers), [A-Z][a-z]+(?= {_OPENER})",
    rf"\b(?:Hi|Hello|Dear \w+),(?= {_OPENER}(?<!I)| (?:My|Yes|No)\b)",
)
_ENDING = lazy_re("|".join(_ENDINGS))
_SIGN = lazy_re(r"[/@(]|Thanks,|www\.|egards,|incerely,|Cheers,|truly,|fully,|Hi,|Hello,|Dear ")


def unmarked_ends(text: str) -> set[int]:
    """Return the offsets at which a greeting, a farewell, an address or a time ends a sentence."""
    if not _SIGN.search(text):  # a quick test, which spares most text the slow one
        return set()
    return {match.end() for match in _ENDING.finditer(text)}
