"""Fetching as a guest: robots.txt, a pause between requests, and patience with failures."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import urljoin, urlsplit

from protego import Protego

from app.errors import ForbiddenError, InputError, LimitError
from app.sites.addresses import is_web_address
from app.sites.crawling.fetching import Fetcher, PassingError, Reply

ROBOT_NAME = "Aboutness"
MAX_REDIRECTS = 10
TRIES = 3

_ROBOTS_BYTES = 512_000  # RFC 9309 asks that at least 500 KiB be read.
_LONGEST_PAUSE = 120
_REDIRECTS = (301, 302, 303, 307, 308)
_TRY_LATER = (408, 429, 500, 502, 503, 504)


@dataclass
class _Host:
    delay: float
    next_turn: float = 0.0
    robots: dict[str, Protego] = field(default_factory=dict)
    reading_robots: threading.Lock = field(default_factory=threading.Lock)


class Guest:
    """Shared by all the threads of a crawl, so that sites on one host share its pace."""

    def __init__(self, fetcher: Fetcher, delay: float) -> None:
        self._fetcher = fetcher
        self._hosts: defaultdict[str, _Host] = defaultdict(lambda: _Host(delay))
        self._lock = threading.Lock()

    def get(self, url: str, headers: dict[str, str], wanted: Callable[[str], int]) -> Reply:
        """The reply at the end of any redirects, each of which robots.txt must permit."""

        def permitted(url: str) -> Reply:
            if not self.may_fetch(url):
                raise ForbiddenError("The site's robots.txt asks crawlers not to fetch it.")
            return self._patiently(url, headers, wanted)

        return _following_redirects(url, permitted)

    def may_fetch(self, url: str) -> bool:
        host, scheme = self._host(url), urlsplit(url).scheme
        with host.reading_robots:
            if scheme not in host.robots:
                host.robots[scheme] = self._read_robots(urljoin(url, "/robots.txt"))
                self._slow_down(host, host.robots[scheme].crawl_delay(ROBOT_NAME) or 0)
        return host.robots[scheme].can_fetch(url, ROBOT_NAME)

    def _read_robots(self, url: str) -> Protego:
        """By RFC 9309 a missing file permits everything, and a server's failure nothing."""
        try:
            reply = _following_redirects(
                url, lambda url: self._patiently(url, {}, lambda _: _ROBOTS_BYTES)
            )
        except _AstrayError:
            return Protego.parse("")
        if reply.status >= 500:
            raise InputError(f"Its robots.txt answered with status {reply.status}.")
        return Protego.parse(reply.body.decode("utf-8-sig", "replace"))

    def _slow_down(self, host: _Host, delay: float) -> None:
        with self._lock:
            if delay > host.delay:
                host.next_turn, host.delay = host.next_turn + delay - host.delay, delay

    def _patiently(self, url: str, headers: dict[str, str], wanted: Callable[[str], int]) -> Reply:
        host, pause = self._host(url), 0.0
        for attempt in range(1, TRIES + 1):
            self._await_turn(host, pause)
            pause = host.delay * 2**attempt
            try:
                reply = self._fetcher.get(url, headers, wanted)
            except PassingError as error:
                problem = str(error)
                continue
            if reply.status not in _TRY_LATER:
                return reply
            problem = f"Its server answered with status {reply.status}."
            if (asked := reply.headers.get("Retry-After", "")).isdecimal():
                pause = max(pause, float(asked))
        raise InputError(f"{problem} It was tried {TRIES} times.")

    def _await_turn(self, host: _Host, pause: float) -> None:
        if max(pause, host.delay) > _LONGEST_PAUSE:
            raise LimitError(f"Its server asks for pauses of over {_LONGEST_PAUSE} seconds.")
        with self._lock:
            turn = max(time.monotonic() + pause, host.next_turn)
            host.next_turn = turn + host.delay
        if self._fetcher.stop.wait(turn - time.monotonic()):
            raise LimitError("The crawl was stopped.")

    def _host(self, url: str) -> _Host:
        with self._lock:
            return self._hosts[urlsplit(url).netloc.lower()]


class _AstrayError(InputError):
    """Redirects that lead to no page."""


def _following_redirects(url: str, get: Callable[[str], Reply]) -> Reply:
    trail: set[str] = set()
    while url not in trail and len(trail) <= MAX_REDIRECTS:
        trail.add(url)
        reply = get(url)
        if reply.status not in _REDIRECTS or "Location" not in reply.headers:
            return reply
        url = _target(reply)
    raise _AstrayError("It redirects in a loop, and never reaches a page.")


def _target(reply: Reply) -> str:
    try:
        # The header was read as Latin-1; servers that send more than ASCII mean UTF-8.
        location = reply.headers["Location"].encode("latin-1").decode(errors="replace")
        if is_web_address(target := urljoin(reply.url, location)):
            return target
    except ValueError:
        pass
    raise _AstrayError("It redirects to something that is not a web address.")
