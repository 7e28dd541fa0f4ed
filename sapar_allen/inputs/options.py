"""What can be asked of a sentence. Each option is declared here alone.

The flags, a record's keys, the arguments of `Parser`, the server's schema and the config of the
spaCy component all follow from this.
"""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Annotated, Any, NamedTuple, TypedDict, cast, get_args, get_type_hints

from sapar_allen.errors import InputError

MAX_K_BEST = 1000
_NOT_A_SWITCH = (list, tuple, dict, str, float)


class About(NamedTuple):
    """What the doors need to know of an option."""

    help: str
    own_data: tuple[type, ...] = ()  # under this key, a record's value of such a type asks nothing
    in_brackets: bool = False  # its answer shows in a tree, and not only in a record
    in_spacy: bool = False


class Options(TypedDict, total=False):
    """What can be asked beyond the best tree, as keyword arguments or as a record's keys.

    `pos_tags`, `require` and `forbid` are about the words of one sentence. The others can be asked
    of many at once.
    """

    pos_tags: Annotated[Sequence[str | None] | None, About("a POS tag or null for each word")]
    require: Annotated[Sequence[Any] | None, About("phrases that the tree must have")]
    forbid: Annotated[Sequence[Any] | None, About("phrases that the tree must not have")]
    corrections: Annotated[
        bool | None,
        About("read [NP ...] in a sentence as a required phrase", _NOT_A_SWITCH, in_brackets=True),
    ]
    k_best: Annotated[int | None, About("so many best trees, with their scores", (list,))]
    readings: Annotated[
        int | None, About("up to so many trees that differ in structure", (list, dict, str, float))
    ]
    confidence: Annotated[
        bool | None, About("each constituent's probability", (float, int), in_spacy=True)
    ]
    explain: Annotated[bool | None, About("each constituent's n-grams and their weights")]
    function_tags: Annotated[
        bool | None,
        About("labels such as NP-SBJ and PP-TMP", _NOT_A_SWITCH, in_brackets=True, in_spacy=True),
    ]
    traces: Annotated[
        bool | None,
        About("empty elements such as *T*, and function tags", _NOT_A_SWITCH, in_brackets=True),
    ]
    heads: Annotated[bool | None, About("each constituent's head word", _NOT_A_SWITCH)]
    hierplane: Annotated[bool | None, About("allennlp-models' hierplane_tree")]


class Option(NamedTuple):
    """One of the `Options`, for code that goes through them all."""

    name: str
    kind: Any  # bool, int, or a sequence
    about: About

    @property
    def flag(self) -> str:
        """The option's flag on the command line."""
        return f"--{self.name.replace('_', '-')}"


OPTIONS = {
    name: Option(name, get_args(hint.__origin__)[0], hint.__metadata__[0])
    for name, hint in get_type_hints(Options, include_extras=True).items()
}
OF_MANY_SENTENCES = [option for option in OPTIONS.values() if option.kind in (bool, int)]
OF_ONE_SENTENCE = [option for option in OPTIONS.values() if option not in OF_MANY_SENTENCES]


def options_of_call(given: Mapping[str, object], allowed: Iterable[Option]) -> Options:
    """Check a caller's keyword arguments, and return those that are not None.

    Raises a `TypeError` for a name that is not allowed, and an `InputError` for a wrong value.
    """
    if unknown := given.keys() - {option.name for option in allowed}:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    asked = {name: value for name, value in given.items() if value is not None}
    for name, value in asked.items():
        if OPTIONS[name].kind is bool and is_whole(value) and value in (0, 1):
            asked[name] = bool(value)
    return _checked(asked)


def options_of_record(record: Mapping[str, object]) -> Options:
    """Check and return the options among a record's keys.

    A value that neither asks for anything nor cancels what the caller has asked is left out. That
    is null, an earlier result's list of trees, and a score, tags or heads of the user's own.
    """
    asked = {}
    for name in record.keys() & OPTIONS.keys():
        value = record[name]
        is_own_data = isinstance(value, OPTIONS[name].about.own_data) and type(value) is not bool
        if value is not None and not is_own_data:
            asked[name] = value
    return _checked(asked)


def asked_of_many(options: Options) -> Options:
    """Return the options that are turned on, of those that suit any sentence."""
    given = cast(Mapping[str, object], options)
    turned_on = {name: kind(given[name]) for name, kind, _ in OF_MANY_SENTENCES if given.get(name)}
    return cast(Options, turned_on)


def is_whole(number: object) -> bool:
    """Say if a value is a whole number, and not True or False."""
    return isinstance(number, Integral) and not isinstance(number, bool)


def _checked(asked: Mapping[str, Any]) -> Options:
    """Check the switches and the counts. The lists are checked against a sentence's words."""
    for name, kind, _ in OF_MANY_SENTENCES if asked else ():
        value = asked.get(name, kind())
        if kind is bool and not isinstance(value, bool):
            raise InputError(f"`{name}` must be true or false")
        if kind is int and not (is_whole(value) and 0 <= value <= MAX_K_BEST):
            raise InputError(f"`{name}` must be a whole number, at most {MAX_K_BEST}")
    return cast(Options, asked)
