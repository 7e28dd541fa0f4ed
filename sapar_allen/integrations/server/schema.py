"""The server's limits, and what OpenAPI says of `POST /parse`, whose checks are the engine's."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sapar_allen.inputs.options import OPTIONS, Option


class Limits(NamedTuple):
    """How much the server takes on, before it answers with 413 or 503."""

    max_bytes: int = 1_000_000  # in one request
    max_sentences: int = 10_000
    max_waiting: int = 256  # requests, counting those being parsed
    max_file_bytes: int = 20_000_000  # in a file that is opened on the page


def _of(kind: str, description: str, **more: Any) -> dict[str, Any]:
    """Return the JSON Schema of a value of one type."""
    return {"type": kind, "description": description, **more}


def _json(properties: dict[str, Any], **more: Any) -> dict[str, Any]:
    """Return OpenAPI's description of a body that is a JSON object with these keys."""
    schema = {"type": "object", "properties": properties}
    return {"content": {"application/json": {"schema": schema, **more}}}


_STRINGS = {"items": {"type": "string"}}
_OBJECTS = {"items": {"type": "object"}}


def _described(option: Option) -> dict[str, Any]:
    """Return the JSON Schema of one of the parser's options."""
    if option.kind in (bool, int):
        return _of("boolean" if option.kind is bool else "integer", f"Give {option.about.help}")
    other = "null" if option.kind == Sequence[str | None] else "object"
    items = {"items": {"type": ["string", other]}}
    return _of("array", f"With one sentence: {option.about.help}", **items)


REQUEST = {
    "text": _of("string", "A document, which is split into sentences"),
    "sentence": _of("string", "One sentence"),
    "tokens": _of("array", "One sentence's words", **_STRINGS),
    "records": _of("array", "Several records, each with `sentence` or `tokens`", **_OBJECTS),
    **{option.name: _described(option) for option in OPTIONS.values()},
    "id": {"description": "Copied to each sentence's record"},
    "svg": _of("boolean", "Give a drawing of each tree"),
}
_RECORD = {
    "trees": _of("string", "The tree in brackets"),
    "tokens": _of("array", "Its words", **_STRINGS),
    "pos_tags": _of("array", "Their tags", **_STRINGS),
    "constituents": _of("array", "Each phrase's `label`, `start` and `end`", **_OBJECTS),
    "sentence_number": _of("integer", "With `text`: its number, from 1"),
    "offsets": _of("array", "With `text`: each token's start and end", items={"type": "array"}),
    "error": _of("string", "In the place of the parse: why this sentence has none"),
}
_SENTENCES = _of("array", "A record for each", items={"type": "object", "properties": _RECORD})
_ERROR = _json({"error": _of("string", "What was wrong")})
_EXAMPLE = {"text": "The ferry left. Birds sang.", "confidence": True}

PARSE_ROUTE: dict[str, Any] = {
    "openapi_extra": {"requestBody": {"required": True, **_json(REQUEST, example=_EXAMPLE)}},
    "responses": {
        200: {"description": "The parses", **_json({"sentences": _SENTENCES})},
        400: {"description": "The request is malformed", **_ERROR},
        413: {"description": "The request is too large", **_ERROR},
        503: {"description": "Too many requests are waiting", **_ERROR},
    },
}
