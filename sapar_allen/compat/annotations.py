"""Repairs to the way that AllenNLP builds objects from a config."""

import types
import typing
from functools import wraps
from typing import Any


def read_unions(from_params: Any) -> None:
    """Make AllenNLP read the annotation `X | None` as it reads `Optional[X]`.

    Otherwise it would pass such an argument's config on unbuilt.
    """
    remove_optional = from_params.remove_optional

    def remove_any_optional(annotation: Any) -> Any:
        if isinstance(annotation, types.UnionType):
            annotation = typing.Union[typing.get_args(annotation)]  # noqa: UP007
        return remove_optional(annotation)

    from_params.remove_optional = remove_any_optional


def say_where_errors_arise(from_params: Any) -> None:
    """Make an error in building a config say which part it arose in.

    The error gains `config_path`, which names the innermost part that was being built.
    """
    stock_build = from_params.FromParams.from_params.__func__

    @wraps(stock_build)
    def build(cls: type, params: Any, *args: Any, **extras: Any) -> Any:
        try:
            return stock_build(cls, params, *args, **extras)
        except Exception as error:
            if path := getattr(params, "history", "").rstrip("."):
                vars(error).setdefault("config_path", path)
            raise

    from_params.FromParams.from_params = classmethod(build)
