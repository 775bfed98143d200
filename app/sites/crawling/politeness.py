"""Polite fetching: robots.txt, a pause between requests, and patience with failures."""

import re
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from http.cookiejar import CookieJar
from urllib.parse import urljoin, urlsplit
from urllib.request import Request

from protego import Protego

from app.errors import ForbiddenError, InputError, LimitError
from app.retry_after import seconds_asked
from app.sites.addresses import is_web_address
from app.sites.crawling.fetching import Fetcher, PassingError, Reply

ROBOT_NAME = "Aboutness"
ROBOTS_BYTES = 512_000  # RFC 9309 asks that at least 500 KiB be read.

_AGENT = re.compile(r"^[ \t]*user[ -]?agent[ \t]*:?[ \t]*([\w-]+).*", re.IGNORECASE | re.MULTILINE)
MAX_REDIRECTS = 10
TRIES = 3

_MOST_COOKIES = 50  # what RFC 6265 asks a browser to keep for a domain
_LONGEST_PAUSE = 120
_REDIRECTS = (301, 302, 303, 307, 308)
_TRY_LATER = (408, 429, 500, 502, 503, 504)

Headers = dict[str, str]


class Robots:
    def __init__(self, text: str = "") -> None:
        self._rules = Protego.parse(_AGENT.sub(_us_or_another, "\n".join(text.splitlines())))

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, ROBOT_NAME)

    @property
    def delay(self) -> float:
        return self._rules.crawl_delay(ROBOT_NAME) or 0


def _us_or_another(line: re.Match[str]) -> str:
    """RFC 9309 matches a whole name. Protego would take "About" for us, and not "Aboutness/1.0"."""
    return f"User-agent: {ROBOT_NAME if line[1].lower() == ROBOT_NAME.lower() else 'another'}"


@dataclass
class _Host:
    delay: float
    next_turn: float = 0.0
    robots: dict[str, Robots] = field(default_factory=dict)
    reading_robots: threading.Lock = field(default_factory=threading.Lock)


class PoliteFetcher:
    """Shared by all the threads of a crawl, so that sites on one host share its pace."""

    def __init__(self, fetcher: Fetcher, delay: float) -> None:
        self._fetcher = fetcher
        self._hosts: defaultdict[str, _Host] = defaultdict(lambda: _Host(delay))
        self._lock = threading.Lock()

    def get(
        self, url: str, headers: Headers, wanted: Callable[[str], int], cookies: CookieJar
    ) -> Reply:
        """The reply at the end of any redirects, each of which robots.txt must permit."""

        def permitted(url: str, cookie: Headers) -> Reply:
            if not self.may_fetch(url):
                raise ForbiddenError("The site's robots.txt asks crawlers not to fetch it.")
            return self._patiently(url, headers | cookie, wanted)

        return _following_redirects(url, permitted, cookies)

    def may_fetch(self, url: str) -> bool:
        host, scheme = self._host(url), urlsplit(url).scheme
        with host.reading_robots:
            if scheme not in host.robots:
                host.robots[scheme] = self._read_robots(urljoin(url, "/robots.txt"))
                self._slow_down(host, host.robots[scheme].delay)
        return host.robots[scheme].allows(url)

    def _read_robots(self, url: str) -> Robots:
        """By RFC 9309 a missing file permits everything, and any other failure nothing."""

        def get(url: str, cookie: Headers) -> Reply:
            return self._patiently(url, cookie, lambda _: ROBOTS_BYTES)

        try:
            reply = _following_redirects(url, get, CookieJar())
        except _AstrayError:
            return Robots()
        if reply.status // 100 not in (2, 4):
            raise InputError(f"Its robots.txt answered with status {reply.status}.")
        return Robots(reply.body.decode("utf-8-sig", "replace"))

    def _slow_down(self, host: _Host, delay: float) -> None:
        with self._lock:
            if delay > host.delay:
                host.next_turn, host.delay = host.next_turn + delay - host.delay, delay

    def _patiently(self, url: str, headers: Headers, wanted: Callable[[str], int]) -> Reply:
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
            pause = max(pause, seconds_asked(reply.headers))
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


def _following_redirects(
    url: str, get: Callable[[str, Headers], Reply], cookies: CookieJar
) -> Reply:
    """An address that comes round again is a loop only if no cookie has changed meanwhile."""
    trail: set[tuple[str, str]] = set()
    while len(trail) <= MAX_REDIRECTS:
        request = Request(url)  # only the jar reads it
        cookies.add_cookie_header(request)
        if (step := (url, request.get_header("Cookie", ""))) in trail:
            break
        trail.add(step)
        reply = get(url, {"Cookie": step[1]} if step[1] else {})
        if len(cookies) < _MOST_COOKIES:
            cookies.extract_cookies(reply, request)  # type: ignore[arg-type]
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
