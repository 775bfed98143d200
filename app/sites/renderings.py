"""Gives pages that are built by script the text that the archiving browser saw.

That text comes apart from its page, in another file of the crawl, so it waits beside the stage's
pages until all are read. It has the menus in it, so a page's own text is kept where it has one.
"""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, timedelta

from app.sites.addresses import canonical
from app.sites.cleaning.prose import LEAST_WORDS, count_words, one_line, tidy
from app.sites.reading.entries import Capture, Origin, Rendering
from app.sites.texts import digest_of

_ONE_VISIT = timedelta(hours=12)
_MOST_HOPS = 10
_SENTENCE = 60  # characters; a menu's lines are shorter


class Renderings:
    def __init__(self, stage: sqlite3.Connection, identity_of: Callable[[str], str]) -> None:
        self._db, self._identity_of = stage, identity_of
        self._db.execute("CREATE TABLE renderings (file, url, captured, title, text)")
        self._scripted: set[int] = set()  # the pages whose text is the browser's

    def add(self, found: Rendering) -> None:
        row = (found.origin.file, found.url, found.captured, found.title)
        self._db.execute(
            "INSERT INTO renderings VALUES (?, ?, ?, ?, ?)",
            (*(one_line(cell, 4000) for cell in row), tidy(found.text)),
        )

    def settle(self, redirects: Mapping[str, str], held: Callable[[str], str]) -> Iterator[Capture]:
        """Gives those that have text and no page. The caller stages each before the next.

        `held` gives a text of an earlier import, to which a revisit may refer.
        """
        fullest_first = "SELECT rowid FROM renderings ORDER BY length(text) DESC, rowid"
        for [rowid] in self._db.execute(fullest_first).fetchall():
            row = self._db.execute("SELECT * FROM renderings WHERE rowid = ?", [rowid])
            file, url, captured, title, text = row.fetchone()
            for _ in range(_MOST_HOPS):
                if (pages := self._pages(url, captured)) or canonical(url) not in redirects:
                    break
                url = redirects[canonical(url)]
            for page in pages:
                self._improve(*page, title, text, held)
            if text and not pages:
                yield Capture(Origin(file, url), text, url=url, title=title, captured=captured)

    def _pages(self, url: str, captured: str) -> list[tuple[int, str, str]]:
        rows = self._db.execute(
            "SELECT rowid, title, found_digest, captured FROM pages"
            " WHERE identity = ? AND site = ''",
            [self._identity_of(url)],
        )
        return [row[:3] for row in rows if _are_one_visit(row[3], captured)]

    def _improve(
        self,
        page: int,
        own_title: str,
        own_digest: str,
        title: str,
        text: str,
        held: Callable[[str], str],
    ) -> None:
        own = self._db.execute("SELECT text FROM texts WHERE digest = ?", [own_digest]).fetchone()
        if page not in self._scripted and _is_built_by_script(
            own[0] if own else held(own_digest), text
        ):
            self._scripted.add(page)
            self._db.execute("INSERT OR IGNORE INTO texts VALUES (?, ?)", (digest_of(text), text))
            # Its site's other pages may have the very same body, and must not take this text.
            change = "UPDATE pages SET found_digest = ?, payload = '' WHERE rowid = ?"
            self._db.execute(change, (digest_of(text), page))
        if title and (page in self._scripted or not own_title):
            self._db.execute("UPDATE pages SET title = ? WHERE rowid = ?", (title[:1000], page))


def _are_one_visit(first: str, second: str) -> bool:
    try:
        one, other = (datetime.strptime(when[:12], "%Y%m%d%H%M") for when in (first, second))
    except ValueError:
        return first[:8] == second[:8] or not (first and second)
    return abs(one - other) <= _ONE_VISIT


def _is_built_by_script(own: str, shown: str) -> bool:
    """Whether the browser showed far more than the markup has, menus aside."""
    if count_words(own) < LEAST_WORDS:
        return len(shown) > 2 * len(own)
    lines = (line for line in shown.split("\n") if len(line) >= _SENTENCE)
    return sum(len(line) for line in lines if line not in own) > len(own)
