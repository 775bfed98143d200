"""Refuses a request that is too large, or that holds a NUL, before any route has to cope."""

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.http.failures import is_for_programs, show_failure
from app.http.json_bodies import FROM_ANYONE_BYTES, checked_json, refuse_strangers
from app.http.long_forms import FORM_LIMIT_MB
from app.settings import settings

HOLDS_NUL = "This holds a NUL character, which cannot be stored."
_FORMS = ("multipart/", "application/x-www-form-urlencoded")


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
