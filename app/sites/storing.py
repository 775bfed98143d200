"""Writes staged seeds and pages to a collection, in short transactions."""

from collections import Counter
from typing import Any

from sqlalchemy import insert, select, update
from sqlalchemy.orm import Session

from app.batching import batches, weighed_batches
from app.collections.models import Collection
from app.jobs.progress import Progress
from app.sites.cleaning.prose import one_line
from app.sites.directory import Directory
from app.sites.merging import hand_over_to_seeds
from app.sites.models import Kind, Page, Site
from app.sites.reading.entries import Origin, Revisit, Seed, Skip
from app.sites.seed_rows import keep_rows
from app.sites.staging import LONGEST_KEY, Stage, Staged, identity_of
from app.sites.texts import BATCH_CHARACTERS, store_texts

BATCH_PAGES = 200
LONGEST_DESCRIPTION = 5000

_STORED = ("url", "title", "found_digest", "captured", "payload", "etag", "modified", "stated")

Place = tuple[int, str]  # a site's id and a page's identity
Batch = list[tuple[Staged, str | None]]


class Storer:
    """`counts` says how many seeds and pages were added, updated and unchanged."""

    def __init__(self, db: Session, collection: Collection) -> None:
        self.db, self.collection = db, collection
        self.directory = Directory(db, collection)
        self.counts: Counter[tuple[str, str]] = Counter()

    def store(self, stage: Stage, progress: Progress) -> None:
        self._store_seeds(stage)
        for revisit in stage.findings.revisits:
            self._resolve(stage, revisit)
        done, total = 0, len(stage)
        for batch in weighed_batches(stage.latest(), _characters, BATCH_CHARACTERS, BATCH_PAGES):
            self._store_pages(stage, batch)
            self.db.commit()
            done += len(batch)
            progress.update("Storing pages", done, total)

    def _store_seeds(self, stage: Stage) -> None:
        # Where a list has a seed twice, the later row speaks, so a second import changes nothing.
        latest: dict[str, Seed] = {}
        for seed in stage.findings.seeds:
            if len(seed.site or seed.url) > LONGEST_KEY:
                stage.findings.skip(Skip(seed.origin, f"A seed may have {LONGEST_KEY} characters."))
                continue
            name = seed.site or identity_of(seed.url)
            latest[name] = seed.over(latest[name]) if name in latest else seed
        for seeds in batches(latest.values(), 50):
            self.counts.update(("seed", self._store_seed(seed)) for seed in seeds)
            self.db.commit()
        if self.directory.follow(stage.findings.redirects) or latest:
            self.db.commit()
            hand_over_to_seeds(self.db, self.collection, self.directory)
            self.directory = Directory(self.db, self.collection)

    def _store_seed(self, seed: Seed) -> str:
        site, is_new = self.directory.for_seed(seed)
        if not site.renamed:
            site.title = one_line(seed.title) or site.title
            site.description = one_line(seed.description, LONGEST_DESCRIPTION) or site.description
        if seed.marc and seed.marc != site.marc:
            site.marc = seed.marc
        changed = self.db.is_modified(site) | keep_rows(self.db, site, seed.rows)
        return "added" if is_new else "updated" if changed else "unchanged"

    def _resolve(self, stage: Stage, revisit: Revisit) -> None:
        if body := stage.body_of(revisit) or self._stored_body(revisit):
            digest, title = body
            stage.add(revisit.as_capture(title), digest)
        else:
            reason = "A revisit of a page whose text is in another archive file. Import that too."
            stage.findings.skip(Skip(revisit.origin, reason))

    def _stored_body(self, revisit: Revisit) -> Any:
        same = Page.identity == identity_of(revisit.refers_to or revisit.url)
        return self.db.execute(
            select(Page.found_digest, Page.title)
            .join(Site)
            .where(Site.collection_id == self.collection.id)
            .where(Page.payload == revisit.payload if revisit.payload else same)
            .limit(1)
        ).first()

    def _store_pages(self, stage: Stage, batch: Batch) -> None:
        pages = {(self.directory.for_page(p.site, p.url), p.identity): p for p, _ in batch}
        stored = self._stored(pages)
        outcomes = {place: _outcome(page, stored.get(place)) for place, page in pages.items()}
        self.counts.update(("page", outcome) for outcome in outcomes.values())
        for place in [place for place, outcome in outcomes.items() if outcome == "older"]:
            older = pages.pop(place)
            reason = "The collection has a later capture of the same page."
            stage.findings.skip(Skip(Origin(older.file, older.place), reason, routine=True))
        changed = {place for place in pages if outcomes[place] != "unchanged"}
        digests = {pages[place].found_digest for place in changed}
        texts = {p.found_digest: text for p, text in batch if p.found_digest in digests}
        store_texts(self.db, self.collection, {d: t for d, t in texts.items() if t is not None})
        self._write(pages, stored)
        self._describe_sites(pages, {site_id for site_id, _ in changed})

    def _write(self, pages: dict[Place, Staged], stored: dict[Place, Any]) -> None:
        new, changed = [], []
        for (site_id, identity), page in pages.items():
            row = {name: getattr(page, name) for name in _STORED}
            if (old := stored.get((site_id, identity))) is None:
                place = {"site_id": site_id, "identity": identity, "by_address": not page.site}
                new.append(row | place)
            elif any(getattr(old, name) != value for name, value in row.items()):
                changed.append(row | {"id": old.id})
        for statement, rows in ((insert(Page), new), (update(Page), changed)):
            if rows:
                self.db.execute(statement, rows)

    def _stored(self, pages: dict[Place, Staged]) -> dict[Place, Any]:
        site_ids, identities = map(set, zip(*pages, strict=True))
        rows = self.db.execute(
            select(Page.id, Page.site_id, Page.identity, *(getattr(Page, n) for n in _STORED))
            .where(Page.site_id.in_(site_ids))
            .where(Page.identity.in_(identities))
        )
        return {(row.site_id, row.identity): row for row in rows}

    def _describe_sites(self, pages: dict[Place, Staged], touched: set[int]) -> None:
        wanted = select(Site).where(Site.id.in_({site_id for site_id, _ in pages}))
        sites = {site.id: site for site in self.db.scalars(wanted)}
        for (site_id, _), page in pages.items():
            site = sites[site_id]
            site.needs_cleaning |= site_id in touched
            _describe(site, page)


def _describe(site: Site, page: Staged) -> None:
    """A site takes what it lacks from its pages: the shortest address, and that page's title."""
    if site.kind == Kind.NAMED and page.url and (not site.url or len(page.url) < len(site.url)):
        site.url = page.url
    if site.renamed:
        return
    if page.site_title and page.site == site.key:
        site.title = page.site_title
    elif site.title == site.key and site.kind != Kind.NAMED:
        is_home = page.identity == identity_of(site.url)
        site.title = page.title if is_home and page.title else site.title


def _outcome(page: Staged, old: Any) -> str:
    if old is None:
        return "added"
    if page.captured and page.captured < old.captured:
        return "older"
    same = (page.found_digest, page.title) == (old.found_digest, old.title)
    return "unchanged" if same else "updated"


def _characters(staged: tuple[Staged, str | None]) -> int:
    return len(staged[1] or "")
