"""What can be asked of a sentence. Each option is declared here alone.

The flags, a record's keys, the arguments of `Parser`, the server's schema and the config of the
spaCy component all follow from this.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple, TypedDict, get_args, get_type_hints

MAX_K_BEST = 1000
_NOT_A_SWITCH = (list, tuple, dict, str, float)


class About(NamedTuple):
    help: str
    own_data: tuple[type, ...] = ()  # under this key, a record's value of such a type asks nothing
    in_brackets: bool = False  # its answer shows in a tree, and not only in a record
    in_spacy: bool = False


class Options(TypedDict, total=False):
    """A list is about the words of one sentence. Any other option can be asked of many at once."""

    pos_tags: Annotated[Sequence[str | None] | None, About("a POS tag or null for each word")]
    require: Annotated[Sequence[Any] | None, About("phrases that the tree must have")]
    forbid: Annotated[Sequence[Any] | None, About("phrases that the tree must not have")]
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
    heads: Annotated[bool | None, About("each constituent's head word", _NOT_A_SWITCH)]
    hierplane: Annotated[bool | None, About("allennlp-models' hierplane_tree")]


class Option(NamedTuple):
    name: str
    kind: Any  # bool, int, or a sequence
    about: About

    @property
    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')}"


OPTIONS = {
    name: Option(name, get_args(hint.__origin__)[0], hint.__metadata__[0])
    for name, hint in get_type_hints(Options, include_extras=True).items()
}
OF_MANY_SENTENCES = [option for option in OPTIONS.values() if option.kind in (bool, int)]
OF_ONE_SENTENCE = [option for option in OPTIONS.values() if option not in OF_MANY_SENTENCES]


def without_own_data(record: Mapping[str, Any]) -> dict[str, Any]:
    """Leave out what neither asks for anything, nor cancels what the caller has asked.

    That is null, an earlier result's list of trees, and a score, tags or heads of the user's own.
    """

    def is_own(option: Option, value: Any) -> bool:
        return value is None or (
            isinstance(value, option.about.own_data) and type(value) is not bool
        )

    return {
        key: value
        for key, value in record.items()
        if not (key in OPTIONS and is_own(OPTIONS[key], value))
    }
