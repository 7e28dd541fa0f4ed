"""Teach AllenNLP the annotation `X | None`, for which it would pass a config on unbuilt."""

import types
import typing
from typing import Any


def read_unions(from_params: Any) -> None:
    remove_optional = from_params.remove_optional

    def remove_any_optional(annotation: Any) -> Any:
        if isinstance(annotation, types.UnionType):
            annotation = typing.Union[typing.get_args(annotation)]  # noqa: UP007
        return remove_optional(annotation)

    from_params.remove_optional = remove_any_optional
