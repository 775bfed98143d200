"""Refuses a request that is too large, or that holds a NUL, before any route has to cope."""

import json
import re

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.accounts.roles import annif_collections
from app.accounts.tokens import token_user
from app.db import session
from app.files.text import without_lone_surrogates
from app.http.access import token_in
from app.http.failures import is_for_programs, own_path, show_failure
from app.http.long_forms import FORM_LIMIT_MB
from app.settings import settings

HOLDS_NUL = "This holds a NUL character, which cannot be stored."
_FORMS = ("multipart/", "application/x-www-form-urlencoded")
FROM_ANYONE_BYTES = 64 * 1024
MOST_VALUES = 1_000_000

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


class Limits:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        if "\0" in scope["path"] or b"%00" in scope["query_string"]:
            return await show_failure(request, HTTPException(400, HOLDS_NUL))(scope, receive, send)
        return await self.app(scope, _CheckedBody(request, receive), send)


class _CheckedBody:
    """Raises `HTTPException`, the one error that FastAPI lets through while it reads a form."""

    def __init__(self, request: Request, receive: Receive) -> None:
        self.request = request
        self.receive = receive
        self.kind = request.headers.get("Content-Type", "").lower()
        self.declared = int(request.headers.get("Content-Length", 0))
        self.received = 0
        self.tail = b""
        self.json_awaited = is_for_programs(request) and not self.kind.startswith(_FORMS)

    async def __call__(self) -> Message:
        if not self.json_awaited:
            return await self._next()
        self.json_awaited = False
        pieces, is_admitted = [], False
        while (message := await self._next())["type"] == "http.request":
            pieces.append(message.get("body", b""))
            if max(self.declared, self.received) > FROM_ANYONE_BYTES and not is_admitted:
                await run_in_threadpool(refuse_strangers, self.request)
                is_admitted = True
            if not message.get("more_body"):
                return {**message, "body": await run_in_threadpool(checked_json, b"".join(pieces))}
        return message

    async def _next(self) -> Message:
        self._check_size(self.declared)
        message = await self.receive()
        body = message.get("body", b"")
        self.received += len(body)
        self._check_size(self.received)
        # Text sent for suggestions is never stored, and what comes out of a PDF may hold anything.
        if "urlencoded" in self.kind and not is_for_programs(self.request):
            if b"%00" in self.tail + body or b"\0" in body:
                raise HTTPException(400, HOLDS_NUL)
            self.tail = (self.tail + body)[-2:]
        return message

    def _check_size(self, size: int) -> None:
        # An upload is read after its sender is known, so a stranger cannot fill the disk.
        is_upload = self.kind.startswith("multipart/") and hasattr(self.request.state, "user")
        limit = settings().upload_limit_mb if is_upload else FORM_LIMIT_MB
        if size > limit * 2**20:
            advice = " Send it in parts, or import it by command." if is_upload else ""
            raise HTTPException(413, f"This is larger than the limit of {limit:,} MB.{advice}")


def refuse_strangers(request: Request) -> None:
    with session() as db:
        if token := token_in(request):
            is_admitted = token_user(db, token) is not None
        else:
            is_admitted = own_path(request).startswith("/v1/") and bool(annif_collections(db, None))
    if not is_admitted:
        raise HTTPException(401, "Send a valid API token, as “Authorization: Bearer TOKEN”.")


def checked_json(body: bytes) -> bytes:
    """Parsing takes memory by the value, not by the byte."""
    try:
        text = body.decode(json.detect_encoding(body))
    except UnicodeDecodeError as error:
        raise HTTPException(400, "The body is not UTF-8.") from error
    if (
        _values(text) > MOST_VALUES
        and _values(_STRING.sub("", text, count=2 * MOST_VALUES)) > MOST_VALUES
    ):
        raise HTTPException(413, f"A body may have {MOST_VALUES:,} values. Send it in parts.")
    return without_lone_surrogates(text).encode()


def _values(text: str) -> int:
    return sum(map(text.count, ",[{"))
