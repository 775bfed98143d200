"""Writes pages so that an address has one row for each distinct text, with all its dates."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.db import upsert
from app.sites.models import Page, PageCapture
from app.sites.staging import Stage, Staged, Version
from app.sites.texts import store_texts

_STORED = ("url", "title", "found_digest", "captured", "etag", "modified", "stated")
_NOTHING_SAID = ("", "{}")


class VersionWriter:
    """For one batch of versions, each with its site's id."""

    def __init__(
        self,
        db: Session,
        collection: Collection,
        stage: Stage,
        placed: Sequence[tuple[int, Version]],
    ) -> None:
        self._db, self._collection, self._placed = db, collection, placed
        self._stage = stage
        self._outdated: dict[tuple[int, str], list[Page]] = {}
        self.changed_sites: set[int] = set()
        self._texts: dict[str, str] = {}
        self._held: defaultdict[tuple[int, str], list[Page]] = defaultdict(list)
        theirs = select(Page).where(
            Page.site_id.in_({site_id for site_id, _ in placed}),
            Page.identity.in_({version.latest.identity for _, version in placed}),
        )
        for page in db.scalars(theirs.order_by(Page.id)):
            self._held[page.site_id, page.identity].append(page)

    def write(self) -> Counter[tuple[str, str]]:
        """Counts the pages by what became of them, and the dated captures that were added."""
        counts: Counter[tuple[str, str]] = Counter()
        written = []
        for site_id, version in self._placed:
            page, outcome = self._page(site_id, version.latest)
            counts["page", outcome] += 1
            written.append((page, version))
            if outcome != "unchanged":
                self.changed_sites.add(site_id)
                if version.text is not None:
                    self._texts[page.found_digest] = version.text
        for page in chain(*self._outdated.values()):
            self.changed_sites.add(page.site_id)
            counts["page", "updated"] += 1
            self._db.delete(page)
        store_texts(self._db, self._collection, self._texts)
        self._db.flush()
        counts["capture", "added"] = self._add_captures(written)
        return counts

    def _page(self, site_id: int, staged: Staged) -> tuple[Page, str]:
        versions = self._held[site_id, staged.identity]
        same = [page for page in versions if page.found_digest == staged.found_digest]
        outdated = self._outdated_by(site_id, staged)
        if same or outdated:
            page = same[0] if same else outdated.pop(0)
            return page, "updated" if _renew(page, staged) else "unchanged"
        is_later = bool(versions and staged.captured)
        page = Page(
            site_id=site_id,
            identity=staged.identity,
            by_address=not staged.site,
            # What she decided about a page holds for what the page becomes.
            choice=max(versions, key=lambda one: one.captured).choice if is_later else None,
            **{name: getattr(staged, name) for name in _STORED},
        )
        self._db.add(page)
        versions.append(page)
        return page, "updated" if is_later else "added"

    def _outdated_by(self, site_id: int, staged: Staged) -> list[Page]:
        """With no dates, what an import has for an address corrects what an earlier one had."""
        place = site_id, staged.identity
        undated = (page for page in self._held[place] if not page.captured)
        if staged.captured or not self._held[place]:
            return []
        if place not in self._outdated:
            brought = self._stage.digests_at(staged)
            self._outdated[place] = [page for page in undated if page.found_digest not in brought]
        return self._outdated[place]

    def _add_captures(self, written: list[tuple[Page, Version]]) -> int:
        rows: list[dict[str, Any]] = [
            {"page_id": page.id, "date": date, "payload": payload}
            for page, version in written
            for date, payload in version.payloads.items()
            if date or not page.captured
        ]
        if not rows:
            return 0
        adding = upsert(self._db, PageCapture.__table__).on_conflict_do_nothing()
        added = self._db.execute(adding.returning(PageCapture.page_id, PageCapture.date), rows)
        dated = [page_id for page_id, date in added if date]
        sites = {page.id: page.site_id for page, _ in written}
        self.changed_sites.update(sites[page_id] for page_id in dated)
        return len(dated)


def _renew(page: Page, staged: Staged) -> bool:
    """Takes what the latest capture says. Says whether that changed the page's text or title."""
    before = page.found_digest, page.title
    if staged.captured >= page.captured:
        for name in _STORED:
            # A revisit says nothing but its date.
            if (value := getattr(staged, name)) not in _NOTHING_SAID or not staged.captured:
                setattr(page, name, value)
    return before != (page.found_digest, page.title)
