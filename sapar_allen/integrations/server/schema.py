"""The server's limits, and what OpenAPI says of `POST /parse`, whose checks are the engine's."""

from typing import Any, NamedTuple


class Limits(NamedTuple):
    max_bytes: int = 1_000_000  # in one request
    max_sentences: int = 10_000
    max_waiting: int = 256  # requests, counting those being parsed


def _of(kind: str, description: str, **more: Any) -> dict[str, Any]:
    return {"type": kind, "description": description, **more}


def _json(properties: dict[str, Any], **more: Any) -> dict[str, Any]:
    schema = {"type": "object", "properties": properties}
    return {"content": {"application/json": {"schema": schema, **more}}}


_STRINGS, _OBJECTS = {"items": {"type": "string"}}, {"items": {"type": "object"}}
_REQUEST = {
    "text": _of("string", "A document, which is split into sentences"),
    "sentence": _of("string", "One sentence"),
    "tokens": _of("array", "One sentence's words", **_STRINGS),
    "records": _of("array", "Several records, each with `sentence` or `tokens`", **_OBJECTS),
    "pos_tags": _of("array", "One for each token", **_STRINGS),
    "require": _of("array", "Phrases, by `start`, `end` and maybe `label`", **_OBJECTS),
    "forbid": _of("array", "The same, for phrases that the tree must not have", **_OBJECTS),
    "k_best": _of("integer", "Also give so many best trees"),
    "confidence": _of("boolean", "Give each phrase's probability"),
    "function_tags": _of("boolean", "Give labels such as NP-SBJ"),
    "heads": _of("boolean", "Give each phrase's head word"),
    "explain": _of("boolean", "Give the n-grams that each phrase attends to"),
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
    "openapi_extra": {"requestBody": {"required": True, **_json(_REQUEST, example=_EXAMPLE)}},
    "responses": {
        200: {"description": "The parses", **_json({"sentences": _SENTENCES})},
        400: {"description": "The request is malformed", **_ERROR},
        413: {"description": "The request is too large", **_ERROR},
        503: {"description": "Too many requests are waiting", **_ERROR},
    },
}
