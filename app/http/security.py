"""What stands before every route: the Host check, the path prefix, limits and headers."""

import ipaddress
from urllib.parse import urlsplit

from fastapi import FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from starlette.datastructures import MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.http.access_log import AccessLog
from app.http.failures import own_path, show_failures
from app.http.limits import Limits
from app.settings import listed, settings

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}
CROSS_ORIGIN = ("/v1/", "/reconcile/")
UNKNOWN_HOST = (
    "Aboutness does not answer to this host name. "
    "Its operator can set ABOUTNESS_URL or ABOUTNESS_ALLOWED_HOSTS."
)


def protect(application: FastAPI) -> None:
    show_failures(application)
    for middleware in (
        Limits,
        CrossOrigin,
        OwnAddress,
        SecurityHeaders,
        AccessLog,
    ):  # innermost first
        application.add_middleware(middleware)


class SecurityHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self.app(scope, receive, send_with_headers)


def framed_by_allowed_origins(response: Response) -> Response:
    """For a page with no form and nothing to click, which another program shows in a frame."""
    origins = " ".join(listed(settings().allowed_origins)) or "'none'"
    policy = HEADERS["Content-Security-Policy"].removesuffix("'none'") + origins
    response.headers["Content-Security-Policy"] = policy
    return response


class CrossOrigin:
    """Lets pages of the operator's named origins call the routes that never heed a cookie."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        origins, app = listed(settings().allowed_origins), self.app
        if (
            origins
            and scope["type"] == "http"
            and own_path(Request(scope)).startswith(CROSS_ORIGIN)
        ):
            app = CORSMiddleware(app, origins, ["GET", "POST"], ["Authorization"])
        await app(scope, receive, send)


class OwnAddress:
    """Answers only to our own names, and routes as if no proxy stood in between."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        host, public = _host_of(Request(scope)), urlsplit(settings().url)
        if not _is_ours(host):
            return await PlainTextResponse(UNKNOWN_HOST, 400)(scope, receive, send)
        if host == public.hostname and public.scheme == "https":
            scope["scheme"] = "https"
        if prefix := settings().path_prefix:
            scope["root_path"] = prefix
            if not f"{scope['path']}/".startswith(f"{prefix}/"):  # the proxy took it off
                scope["path"] = prefix + scope["path"]
        return await self.app(scope, receive, send)


def _host_of(request: Request) -> str:
    try:
        named = urlsplit("//" + request.headers.get("Host", ""))
    except ValueError:
        return ""
    return "" if named.path or named.username else named.hostname or ""


def _is_ours(host: str) -> bool:
    """A number is always safe: another site can only point a name at this machine."""
    try:
        return bool(ipaddress.ip_address(host))
    except ValueError:
        names = listed(settings().allowed_hosts.lower())
        return host in ("localhost", urlsplit(settings().url).hostname, *names)
