"""One HTTP request, held to the address rule and to limits of size and time."""

import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException, HTTPResponse

import certifi
from urllib3 import HTTPHeaderDict
from urllib3.connection import HTTPConnection
from urllib3.exceptions import HTTPError, LocationParseError
from urllib3.util import parse_url

from app.errors import AboutnessError, InputError, LimitError
from app.sites.crawling.network import Ranges, resolve


class PassingError(AboutnessError):
    """A failure that another try may not meet."""


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: HTTPHeaderDict
    body: bytes

    def info(self) -> HTTPHeaderDict:
        """What a cookie jar asks a response for."""
        return self.headers


class _FinalResponse(HTTPResponse):
    """Passes over 102 and 103 as well as 100, which is all that `http.client` passes over."""

    def begin(self) -> None:
        super().begin()
        while self.status < 200:
            self.headers = None  # type: ignore[assignment]
            super().begin()


class _Connection(HTTPConnection):
    response_class = _FinalResponse


@dataclass(frozen=True)
class Fetcher:
    user_agent: str
    allowed: Ranges
    seconds: float
    stop: threading.Event

    def get(self, url: str, headers: dict[str, str], wanted: Callable[[str], int]) -> Reply:
        """Follows no redirect. `wanted` says how many bytes to read of a content type."""
        deadline = time.monotonic() + self.seconds
        try:
            reply = self._exchange(url, headers, wanted, deadline)
        except (LocationParseError, UnicodeError) as error:
            raise InputError("Its address is not valid.") from error
        except (OSError, HTTPError, HTTPException, ValueError) as error:
            self._check(deadline)
            raise _explained(error) from error
        self._check(deadline)  # A body that the watchdog cut off can look complete.
        return reply

    def _exchange(
        self, url: str, headers: dict[str, str], wanted: Callable[[str], int], deadline: float
    ) -> Reply:
        parts = parse_url(url)
        host, secure = (parts.host or "").strip("[]"), parts.scheme == "https"
        port = parts.port or (443 if secure else 80)
        headers = headers | {
            "Host": parts.netloc or "",
            "User-Agent": self.user_agent,
            "Accept": "text/html, application/xhtml+xml, application/pdf;q=0.9, */*;q=0.5",
            "Accept-Encoding": "gzip, br, zstd",
            "Connection": "close",
        }
        with (
            self._connect(host, port) as plain,
            self._watched(plain, deadline),
            closing(_Connection(host, port, timeout=self.seconds)) as connection,
        ):
            connection.sock = _tls().wrap_socket(plain, server_hostname=host) if secure else plain
            connection.request("GET", parts.request_uri, headers=headers, preload_content=False)
            with closing(connection.getresponse()) as answer:
                size = wanted(answer.headers.get("Content-Type", "")) if answer.status < 300 else 0
                return Reply(url, answer.status, answer.headers, answer.read(size) if size else b"")

    def _connect(self, host: str, port: int) -> socket.socket:
        *others, last = resolve(host, port, self.allowed)[:3]
        for address in others:
            with suppress(OSError):
                return socket.create_connection((address, port), self.seconds / 4)
        return socket.create_connection((last, port), self.seconds)

    @contextmanager
    def _watched(self, connected: socket.socket, deadline: float) -> Iterator[None]:
        """Hangs up at the deadline. A socket's own timeout starts again with each byte."""
        done = threading.Event()

        def watch(twin: socket.socket) -> None:
            with twin, suppress(OSError):
                while not done.wait(0.1):
                    if self.stop.is_set() or time.monotonic() > deadline:
                        twin.shutdown(socket.SHUT_RDWR)

        watchdog = threading.Thread(target=watch, args=[connected.dup()], daemon=True)
        watchdog.start()
        try:
            yield
        finally:
            done.set()
            watchdog.join()

    def _check(self, deadline: float) -> None:
        if self.stop.is_set() or time.monotonic() > deadline:
            raise LimitError(f"It took longer than the {self.seconds:g} seconds allowed a page.")


@cache
def _tls() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def _explained(error: Exception) -> AboutnessError:
    if isinstance(error, ssl.SSLCertVerificationError):
        return InputError(f"Its security certificate is not valid: {error.verify_message}")
    if isinstance(error, socket.gaierror):
        return PassingError("Its host name was not found.")
    if isinstance(error, ConnectionRefusedError):
        return PassingError("Its server refused the connection.")
    return PassingError("The connection to its server failed before the page was complete.")
