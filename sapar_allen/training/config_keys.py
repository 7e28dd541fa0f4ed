"""Hold every key of a config against the constructor that it is meant for, before any is called."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any, get_args, get_origin

from allennlp.commands.train import TrainModel
from allennlp.common import FromParams, Lazy, Registrable, from_params
from allennlp.common.checks import ConfigurationError
from allennlp.modules.span_extractors import SpanExtractor
from allennlp.training import GradientDescentTrainer
from allennlp.training.optimizers import Optimizer

from sapar_allen.archive.configs import ATTENTION_OPTIONS
from sapar_allen.training.runs import SEEDS

_OUR_SHORT_KEYS = ("seed", "model_name")
_TAKEN_EARLIER = (*SEEDS, *_OUR_SHORT_KEYS, "distributed", "evaluation", "include_in_archive")
_PLAIN = {int: (int, bool), bool: (int, bool), float: (int, float), str: (str,)}
_NAMES = {int: "a whole number", bool: "true or false", float: "a number", str: "a string"}
_OF_ANY_GROUP = ("requires_grad", "fused")


def key_mistakes(config: Mapping[str, Any]) -> list[str]:
    """Return a message for each key that no constructor takes, or that has the wrong type."""
    return list(_part(TrainModel, config, "", also=_TAKEN_EARLIER))


def nearest(wrong: str, choices: Iterable[str]) -> str:
    """Return the end of a message, which suggests the closest choice. It is empty if none is."""
    found = get_close_matches(wrong, list(choices), n=1, cutoff=0.4)
    return f". Did you mean `{found[0]}`?" if found else ""


def _value(kind: Any, value: Any, path: str) -> Iterator[str]:
    """Yield the mistakes in the value at `path`, for an argument that is annotated as `kind`."""
    kind = from_params.remove_optional(kind)
    origin, arguments = get_origin(kind), get_args(kind)
    if value is None:
        return
    if kind in _PLAIN:
        if type(value) not in _PLAIN[kind] and not hasattr(value, "__fspath__"):
            yield f"{path} must be {_NAMES[kind]}, and is {value!r}"
    elif origin is Lazy:
        yield from _value(arguments[0], value, path)
    elif origin is dict and isinstance(value, dict) and _has_parts(arguments[-1]):
        for key, inner in value.items():
            yield from _value(arguments[-1], inner, f"{path}.{key}")
    elif origin is list and isinstance(value, list) and _has_parts(arguments[0]):
        for index, inner in enumerate(value):
            yield from _value(arguments[0], inner, f"{path}.{index}")
    elif _has_parts(kind):
        if isinstance(value, str):
            yield from _part(kind, {"type": value}, f"{path}.")
        elif isinstance(value, dict):
            yield from _part(kind, value, f"{path}.")
        else:
            yield f"{path} must be a name or an object, and is {value!r}"


def _has_parts(kind: Any) -> bool:
    """Say if an annotation is of something that AllenNLP builds from a config of its own."""
    return get_origin(kind) is Lazy or (isinstance(kind, type) and issubclass(kind, FromParams))


def _part(
    base: Any, given: Mapping[str, Any], prefix: str, also: Iterable[str] = ()
) -> Iterator[str]:
    """Yield the mistakes in the config of one part, such as the model or the optimizer.

    Args:
        base: The class that is asked for. The key `type` may name a subclass.
        given: The part's config.
        prefix: Its path in the whole config, with a full stop at the end unless it is empty.
        also: Keys to accept, although the constructor does not take them.
    """
    if "_pretrained" in given:
        return
    cls, constructor = base, None
    if base in Registrable._registry:
        name = given.get("type", base.default_implementation)
        if name is None:
            slips = get_close_matches("type", list(given), n=1, cutoff=0.5)
            if slips:
                yield f"{prefix}{slips[0]} is no key. Did you mean `type`?"
            else:
                yield f"{prefix}type is missing"
            return
        try:
            cls, constructor = base.resolve_class_name(str(name))
        except ConfigurationError:
            advice = nearest(str(name), base.list_available())
            yield f"{prefix}type: no {base.__name__} is called {name!r}{advice}"
            return
    parameters = _parameters(cls, constructor)
    if parameters is None:
        return
    known = ["type", *parameters, *also]
    if base is SpanExtractor:  # the model drops these if `type` alone was overridden
        known += ATTENTION_OPTIONS
    for key, value in given.items():
        if key not in known:
            yield f"{prefix}{key} is no key{nearest(key, known)}"
        elif key == "parameter_groups" and issubclass(cls, Optimizer):
            yield from _groups(cls, value or [], prefix + key)
        elif key in parameters:
            yield from _value(parameters[key].annotation, value, prefix + key)


def _parameters(cls: Any, constructor: str | None) -> dict[str, inspect.Parameter] | None:
    """Return the arguments that a config can give a class, or None if they cannot be known.

    That is so for a class that reads its own keys, and for another package's that takes any.
    """
    reads_keys = getattr(getattr(cls, "from_params", None), "__func__", None)
    if reads_keys is not FromParams.from_params.__func__:
        return None
    found = from_params.infer_constructor_params(cls, constructor and getattr(cls, constructor))
    takes_any = any(parameter.kind == parameter.VAR_KEYWORD for parameter in found.values())
    if cls is GradientDescentTrainer:  # it would take any key, and pass it on to be ignored
        found = from_params.infer_constructor_params(cls) | found
    elif takes_any and not cls.__module__.startswith("sapar_allen."):
        return None
    return {
        name: parameter
        for name, parameter in found.items()
        if parameter.kind != parameter.VAR_KEYWORD and name != "self"
    }


def _groups(optimizer: type, groups: list[Any], path: str) -> Iterator[str]:
    """Yield the mistakes in an optimizer's `parameter_groups`.

    torch keeps any option that a group has, and reads only those that it knows.
    """
    bases = (base for base in optimizer.__mro__ if "__init__" in vars(base))
    known = {name for base in bases for name in inspect.signature(base.__init__).parameters}  # type: ignore[misc]
    known = known - {"self", "args", "kwargs"} | {*_OF_ANY_GROUP}
    for index, group in enumerate(groups):
        if not (isinstance(group, list) and [type(item) for item in group] == [list, dict]):
            yield f'{path}.{index} must have the form [["PATTERN"], {{"lr": 0.001}}]'
            continue
        for key in group[1].keys() - known:
            yield f"{path}.{index}.1.{key} is no option of the optimizer{nearest(key, known)}"
