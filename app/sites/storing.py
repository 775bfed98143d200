"""Writes staged seeds and pages to a collection, in short transactions."""

from collections import Counter
from functools import partial
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.batching import batches, weighed_batches
from app.collections.models import Collection
from app.jobs.progress import Progress
from app.sites.addresses import canonical
from app.sites.cleaning.prose import one_line
from app.sites.directory import Directory
from app.sites.merging import hand_over_to_seeds
from app.sites.models import Alias, Kind, Page, PageCapture, Site
from app.sites.reading.entries import Revisit, Seed, Skip
from app.sites.seed_rows import keep_rows
from app.sites.staging import LONGEST_KEY, Stage, Staged, Version, identity_of
from app.sites.texts import BATCH_CHARACTERS, text_of
from app.sites.versions import VersionWriter

BATCH_PAGES = 200
LONGEST_DESCRIPTION = 5000


class Storer:
    """`counts` says how many seeds, pages and captures were added, updated and unchanged."""

    def __init__(self, db: Session, collection: Collection) -> None:
        self.db, self.collection = db, collection
        self.directory = Directory(db, collection)
        self.counts: Counter[tuple[str, str]] = Counter()

    def store(self, stage: Stage, progress: Progress) -> None:
        self._store_seeds(stage)
        for revisit in stage.findings.revisits:
            self._resolve(stage, revisit)
        held = partial(text_of, self.db, self.collection)
        for capture in stage.renderings.settle(stage.findings.redirects, held):
            stage.take(capture)
        done, total = 0, len(stage)
        for batch in weighed_batches(stage.versions(), _characters, BATCH_CHARACTERS, BATCH_PAGES):
            self._store_pages(stage, batch)
            self.db.commit()
            done += sum(len(version.payloads) for version in batch)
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
        title, description = one_line(seed.title), one_line(seed.description, LONGEST_DESCRIPTION)
        marc = seed.marc or None
        if not is_new and self._was_merged(seed, site):
            title, description = site.title, site.description or description
            marc = site.marc or marc
        if not site.renamed:
            site.title, site.description = title or site.title, description or site.description
        if marc and marc != site.marc:
            site.marc = marc
        changed = self.db.is_modified(site) | keep_rows(self.db, site, seed.rows)
        changed |= bool(seed.other_urls) and self.directory.add_addresses(site, seed.other_urls)
        return "added" if is_new else "updated" if changed else "unchanged"

    def _was_merged(self, seed: Seed, site: Site) -> bool:
        """Whether the seed is that of a site which was merged into this one."""
        name = seed.site or canonical(seed.url)
        return name not in (site.key, canonical(site.key)) and any(
            name == alias.key or (alias.kind == Kind.SEED and name == canonical(alias.url))
            for alias in self.db.scalars(select(Alias).filter_by(site_id=site.id))
            if alias.key
        )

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
            .join(PageCapture)
            .join(Site)
            .where(Site.collection_id == self.collection.id)
            .where(PageCapture.payload == revisit.payload if revisit.payload else same)
            .order_by((PageCapture.date <= revisit.captured).desc(), PageCapture.date.desc())
            .limit(1)
        ).first()

    def _store_pages(self, stage: Stage, batch: list[Version]) -> None:
        placed = [(self.directory.for_page(one.latest.site, one.latest.url), one) for one in batch]
        writer = VersionWriter(self.db, self.collection, stage, placed)
        self.counts.update(writer.write())
        wanted = select(Site).where(Site.id.in_({site_id for site_id, _ in placed}))
        sites = {site.id: site for site in self.db.scalars(wanted)}
        for site_id, version in placed:
            sites[site_id].needs_cleaning |= site_id in writer.changed_sites
            _describe(sites[site_id], version.latest)


def _describe(site: Site, page: Staged) -> None:
    """A site takes what it lacks from its pages: the shortest address, and the title they give."""
    if site.kind == Kind.NAMED and page.url and (not site.url or len(page.url) < len(site.url)):
        site.url = page.url
    if page.site_title and page.site == site.key and not site.renamed:
        site.title = page.site_title


def _characters(version: Version) -> int:
    return len(version.text or "")
