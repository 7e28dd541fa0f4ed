"""Split a run of text with no white space in it. The full stop of an abbreviation is left apart."""

from functools import lru_cache

from sapar_allen.patterns import lazy_regex
from sapar_allen.text.english import DOMAINS, FUSED, OPENERS
from sapar_allen.trees.escapes import FALSE_APOSTROPHES

LONGEST_CHUNK = 300  # characters. A longer run is no prose, and stays whole

_UNSEEN = r"[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}]"
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}]*"
# Within a word. The treebank writes 1/2 as 1\/2.
_LINK = r"[-‐‑/'’´&_+@=*\\]|\\[/*]|\.(?!\p{No})|(?<=\d)[,:](?=\d)|(?<=\.\p{L})\.-"
# Any other word after `--`, with no hyphen or `=` of its own, may as well follow a dash.
_FLAGS = "help|version|verbose|force|quiet|debug|output|input|config|recursive|upgrade|global"
_KINDS = (
    # An address, less the punctuation that follows it.
    r"""(?i:https?://|ftp://|www\.|mailto:)(?:\([^()]*\)|[^<>"“”()\[\]])+(?<![.,;:!?'’*])""",
    r"[\w.+-]+(?<=\w\.*)@[\w-]+(?:\.[\w-]+)+",
    # Code: a path, a call, a flag, an operator.
    r"(?<![\w.])(?:~|\.\.?)?/(?:[\w.-]+/)+[\w.-]*(?<!\.)|(?<![\w.])(?:~|\.\.?)/[\w.-]*(?<!\.)",
    r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*\(\)",
    rf"(?<![^(\[`\"“])--(?:[a-z]+(?:-[a-z\d]+)*=[\w./-]*\w|[a-z]+(?:-[a-z\d]+)+|{_FLAGS})\b",
    r"(?<![!?])[!<>]==?(?!=)",
    r"(?:[:;=]-?[()]+|[:;]-?[DPp]|<3|\^_*\^)(?!\w)",  # a smiley
    r"(?<!\w)['’](?:\d0s|\d\d(?!['’])|(?i:em|til|cause|tis|twas|n['’]?|s|re|ve|ll|d|m))(?!\w)",
    r"-[LR][RSC]B-",  # a bracket, as the treebank writes it
    r"(?:[A-Z]{1,3}\$|[A-Z](?:\+\+|\#))(?!\p{L})|[Nn]°",  # US$, C++
    r"(?<![\w.])\.(?:docx?|pdf|xlsx?|txt|jpg|com)\b",  # a suffix that stands alone
    r"(?:\p{L}\.){2,}(?![-\p{L}])",  # U.S.
    rf"(?P<word>(?:(?<!\w)[@\#](?=\p{{L}})|(?<![^(\[$])[-.](?=\d))?"
    rf"{_LETTERS}(?:(?:{_LINK}){_LETTERS})*)",
    r"\.{3,}(?=[?!])|[.?!]{2,}|``|''|(?P<mark>[-*=_~+\#$<>/^])(?P=mark)+",
    r"\X",  # any other character, with its accents, or a whole emoji
)
_TOKEN = lazy_regex("|".join(_KINDS))
_INVISIBLE = lazy_regex(f"{_UNSEEN}+")
_CLITIC = lazy_regex(r"(?i)(?<=\w)(?:n['’´]t|['’´](?:s|m|d|re|ve|ll))$")
_OF_NO_WIDTH = "\u00ad\u200b\u2060\ufeff"
# Where a false apostrophe stands for a true one. `´` needs no mending, since it links words anyway.
# U+0092 is an apostrophe from Windows, read in the wrong encoding.
_FALSE = f"[{FALSE_APOSTROPHES.replace('´', '')}]"
_APOSTROPHE = lazy_regex(
    rf"(?i)\x92|(?<=\p{{L}}){_FALSE}(?=(?:[tsmd]|re|ve|ll)\b)|(?<=\bo){_FALSE}(?=\p{{L}}{{3}})"
)
_WITH_A_UNIT = lazy_regex(
    r"(?i)(\d+(?:[:.,]\d+)?)([ap]m|hrs?|mins?|yrs?|lbs?|oz|ft|mph|km|kg|mg|ml|[cm]m|[kmg]b)"
)
_DECADE = lazy_regex(r"(?:19|20)?\d0['’]s")
_ALTERNATIVES = lazy_regex(r"\p{L}{3,}/\p{L}{3,}")  # but not and/or, km/h or a path
_RUN_ON = lazy_regex(r"([^.@/]*\p{L}\p{L}|[\d,]+)\.(\p{Lu}\p{Ll}+|[IA])(['’-][^.]*)?")


@lru_cache(maxsize=2**16)
def split_chunk(chunk: str) -> tuple[tuple[str, int], ...]:
    """Return the words of a run of text with no white space, each with its offset in the run.

    What cannot be seen is in no word, or inside one.
    """
    if len(chunk) > LONGEST_CHUNK:
        return () if _INVISIBLE.fullmatch(chunk) else ((chunk, 0),)
    if chunk.isascii() and "`" not in chunk:
        return _split_plain(chunk)
    # The plain form is split, and its words are found again in the typed one.
    places = [place for place, letter in enumerate(chunk) if letter not in _OF_NO_WIDTH]
    plain = _APOSTROPHE.sub("'", "".join(chunk[place] for place in places))
    return tuple(
        (chunk[places[start] : places[start + len(word) - 1] + 1], places[start])
        for word, start in _split_plain(plain)
    )


def _split_plain(chunk: str) -> tuple[tuple[str, int], ...]:
    """Do the work of `split_chunk`, once false apostrophes and marks of no width are gone."""
    found = []
    for match in _TOKEN.finditer(chunk):
        offset, text = match.start(), match[0]
        if _INVISIBLE.fullmatch(text):
            continue
        may_have_parts = match["word"] or text[0] in "'’"
        words = _parts(text) if may_have_parts else [text]
        for word in words:
            found.append((word, offset))
            offset += len(word)
    return tuple(found)


def has_words(text: str) -> bool:
    """Say if a text has anything but white space and characters that cannot be seen."""
    return bool(text.strip()) and not _INVISIBLE.fullmatch("".join(text.split()))


def _parts(word: str) -> list[str]:
    """Split a word that the treebank writes as several, such as `didn't`, `gonna` or `5km`.

    It also parts a sentence from the next where the space was forgotten.
    """
    if cut := FUSED.get(word.lower().replace("’", "'")):
        return [word] if word in ("IM", "HES", "SHES") else [word[:cut], word[cut:]]
    if (clitic := _CLITIC.search(word)) and not _DECADE.fullmatch(word):
        return [*_parts(word[: clitic.start()]), clitic[0]]
    if measure := _WITH_A_UNIT.fullmatch(word):
        return list(measure.groups())
    if _ALTERNATIVES.fullmatch(word):
        return list(word.partition("/"))
    if (run_on := _RUN_ON.fullmatch(word)) and _are_apart(run_on[1], run_on[2].lower()):
        return [run_on[1], ".", word[run_on.start(2) :]]
    return [word]


def _are_apart(before: str, after: str) -> bool:
    """Say if a full stop with no space after it ends a sentence. `after` is in lower case.

    `Paris.We` is two sentences' words, and `React.Component` is a name.
    """
    return after not in DOMAINS and (
        after in (*OPENERS, "i", "mr", "mrs", "dr") or not before[0].isupper()
    )
