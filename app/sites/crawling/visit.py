"""The crawl of one site, breadth first from its seed."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.cookiejar import CookieJar

from app.errors import AboutnessError, InputError, LimitError
from app.sites.addresses import canonical, is_web_address, prefixes, scope
from app.sites.crawling.fetching import Reply
from app.sites.crawling.limits import Limits
from app.sites.crawling.politeness import PoliteFetcher
from app.sites.reading import documents, html
from app.sites.reading.entries import Capture, Entry, Origin, Redirect, Revisit, Skip

_NOT_PAGES = (".jpg", ".jpeg", ".png", ".gif", ".svg", ".webp", ".mp3", ".mp4", ".zip", ".css")


@dataclass
class Visit:
    """`validators` holds the conditional headers of the pages that an earlier crawl fetched."""

    site: str
    seed: str
    validators: Mapping[str, dict[str, str]]
    fetcher: PoliteFetcher
    limits: Limits
    is_anothers: Callable[[str], bool]
    """Whether an address lies under another site's seed."""
    problem: str = ""
    """Why the seed itself could not be fetched."""
    _scope: str = ""
    _cookies: CookieJar = field(default_factory=CookieJar)
    _seen: set[str] = field(default_factory=set)
    _queue: deque[tuple[str, int]] = field(default_factory=deque)

    def entries(self, stopped: Callable[[], bool]) -> Iterator[Entry]:
        deadline = time.monotonic() + 60 * self.limits.site_minutes
        self._enqueue(self.seed, 0)
        for _ in range(self.limits.pages):
            if not self._queue or stopped() or time.monotonic() > deadline:
                break
            url, depth = self._queue.popleft()
            try:
                yield from self._page(url, depth)
            except AboutnessError as error:
                self.problem = self.problem if depth else str(error)
                yield Skip(Origin(url), str(error))
        if self._queue:
            limit = "time" if time.monotonic() > deadline else f"{self.limits.pages} pages"
            reason = f"The limit of {limit} was reached, with {len(self._queue):,} more links."
            yield Skip(Origin(self.seed), reason)

    def _page(self, url: str, depth: int) -> Iterator[Entry]:
        # A page whose links are needed is fetched whole, changed or not.
        is_leaf = depth >= self.limits.depth
        reply = self._fetch(url, self.validators.get(canonical(url), {}) if is_leaf else {})
        if reply.status == 304:
            yield Revisit(Origin(url), url, _now(), "", url, site=self.site)
            return
        if depth and not self._is_ours(reply.url):
            raise InputError("It redirects to another site.")
        self._seen.add(canonical(reply.url))
        document = self._read(reply)
        if (target := document.forwards_to(reply.url)) and is_web_address(target):
            if not depth or self._is_ours(target):
                self._enqueue(target, depth)
            return
        if document.markup and not is_leaf:
            self._follow(list(html.links(document.markup, reply.url)), reply.url, depth)
        if not depth and canonical(reply.url) != canonical(self.seed):
            yield Redirect(Origin(self.seed), self.seed, reply.url)
        yield self._capture(reply, document)

    def _fetch(self, url: str, headers: dict[str, str]) -> Reply:
        size = self.limits.megabytes * 10**6
        reply = self.fetcher.get(
            url,
            headers,
            lambda content_type: size + 1 if _kind(content_type, url) else 0,
            self._cookies,
        )
        if reply.status not in (200, 203) and not (reply.status == 304 and headers):
            raise InputError(f"Its server answered with status {reply.status}.")
        if len(reply.body) > size:
            raise LimitError(f"It is larger than the {self.limits.megabytes} MB allowed a page.")
        return reply

    def _read(self, reply: Reply) -> documents.Document:
        content_type = reply.headers.get("Content-Type", "")
        if not (kind := _kind(content_type, reply.url)):
            raise InputError("It is not HTML, plain text or PDF.")
        return documents.read_document(reply.body, kind, content_type)

    def _follow(self, links: list[str], url: str, depth: int) -> None:
        links = [link for link in links if is_web_address(link)]
        if not depth:
            self._scope = self._scope_for(url, links)
        for link in links:
            if not link.lower().endswith(_NOT_PAGES) and self._is_ours(link):
                self._enqueue(link, depth + 1)

    def _scope_for(self, home: str, links: list[str]) -> str:
        """The seed's folder; but a seed such as /en/home has its pages beside it, not below."""
        folder = scope(home)
        others = (link for link in links if canonical(link) != canonical(home))
        if any(folder in prefixes(link) for link in others):
            return folder
        return folder.rpartition("/")[0] or folder

    def _is_ours(self, url: str) -> bool:
        under = set(prefixes(url))
        return (self._scope in under or scope(self.seed) in under) and not self.is_anothers(url)

    def _enqueue(self, url: str, depth: int) -> None:
        if (address := canonical(url)) not in self._seen:
            self._seen.add(address)
            self._queue.append((url, depth))

    def _capture(self, reply: Reply, document: documents.Document) -> Capture:
        return Capture(
            Origin(reply.url),
            document.text,
            site=self.site,
            url=reply.url,
            title=document.title,
            captured=_now(),
            etag=reply.headers.get("ETag", ""),
            modified=reply.headers.get("Last-Modified", ""),
            stated=document.stated,
        )


def _kind(content_type: str, url: str) -> str | None:
    return documents.kind_of(content_type or documents.HTML, url)


def _now() -> str:
    return f"{datetime.now(UTC):%Y%m%d%H%M%S}"
