"""A line for each request, without the secret of any private link."""

import re
import sys
import time
from urllib.parse import quote

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.db import now
from app.settings import settings

# By its place, and also by its look, for a link that was mistyped.
_SECRET = re.compile(r"(?<=/take/)[^/]+|(?<=/join/)[^/]+|(?<=/welcome/)[^/]+|\w{32,}")


class AccessLog:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = time.monotonic()

        async def send_and_log(message: Message) -> None:
            if message["type"] == "http.response.start":
                print(_line(scope, message["status"], time.monotonic() - began), file=sys.stderr)
            await send(message)

        await self.app(scope, receive, send_and_log if settings().access_log else send)


def _line(scope: Scope, status: int, seconds: float) -> str:
    """The query is left out: it holds what people search for, and where they were going."""
    client = (scope.get("client") or ["-"])[0]
    path = _SECRET.sub("-", quote(scope["path"]))
    return f"{now():%FT%TZ} {client} {scope['method']} {path} {status} {seconds * 1000:.0f} ms"
