"""Keep other people's web pages from using a server that runs on a user's own machine."""

import ipaddress
import json
from collections.abc import Collection
from typing import Any
from urllib.parse import urlsplit


class OwnPagesOnly:
    """ASGI middleware that refuses the requests of other sites' pages.

    Any page can send a request to loopback, or point its own name there. So a request's `Origin`
    must be the server itself and, on loopback, its `Host` must be a name for loopback. `allowed`
    has further names, such as a proxy's, which may stand in either.
    """

    def __init__(self, app: Any, host: str, allowed: Collection[str]) -> None:
        self._app = app
        self._is_local = _is_loopback(host)
        self._allowed = {name.lower() for name in allowed}

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Pass a request on to the application, or answer it with 403."""
        headers = {key.decode(): value.decode("latin-1") for key, value in scope.get("headers", ())}
        problem = scope["type"] == "http" and self._problem(headers)
        if not problem:
            await self._app(scope, receive, send)
            return
        from fastapi import Response

        content = json.dumps({"error": f"{problem}. To allow that name, give --allow-host"})
        await Response(content, 403, media_type="application/json")(scope, receive, send)

    def _problem(self, headers: dict[str, str]) -> str | None:
        """Return why a request with these headers is refused, or None if it is not."""
        host = headers.get("host", "localhost")
        origin = headers.get("origin")
        name = _name_in(f"//{host}")
        if self._is_local and not (_is_loopback(name) or name in self._allowed):
            return f"this server does not answer as {host!r}"
        is_own = origin is None or origin.lower().partition("://")[2] == host.lower()
        if not (is_own or _name_in(origin or "") in self._allowed):
            return f"this server does not answer pages from {origin!r}"
        return None


def _name_in(address: str) -> str:
    """Return the host's name in a URL, or nothing if it has none that can be read."""
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""


def _is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name.lower() == "localhost"
