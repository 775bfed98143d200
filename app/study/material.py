"""What a run can give a study, and the copies that the study keeps of it."""

from collections.abc import Iterable, Sequence

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.runs.cloud_layout import MOST_WORDS, lay_out
from app.runs.finished import open_run
from app.runs.models import Run
from app.runs.topics import topics_of
from app.sites.models import Page, Site
from app.study.models import Cloud, Condition, Item, Study

MOST_PAGES = 500


class Material:
    def __init__(self, db: Session, run: Run, threshold: float, drawn: Iterable[int] = ()) -> None:
        """Sites deleted since the run are left out, unless they have already been `drawn`."""
        self.run, self._db, self._finished = run, db, open_run(run)
        kept = {*drawn, *db.scalars(select(Site.id).filter_by(collection_id=run.collection_id))}
        numbers = self._finished.model.numbers
        rows = zip(self._finished.snapshot.sites, self._finished.assigned(threshold), strict=True)
        self.assigned = {
            site.id: frozenset(numbers[row].tolist()) for site, row in rows if site.id in kept
        }

    @classmethod
    def behind(cls, db: Session, study: Study, condition: Condition) -> "Material":
        drawn = [item.site_id for item in condition.items]
        return cls(db, db.get_one(Run, condition.run_id), study.threshold, drawn)

    def freeze(self, sites: Sequence[int], topics: Sequence[int]) -> tuple[list[Item], list[Cloud]]:
        named = topics_of(self._db, self.run)
        clouds = [
            Cloud(
                topic=topic,
                name=named[topic].title,
                layout=list(map(list, lay_out(self._finished.top_words(topic, MOST_WORDS)))),
            )
            for topic in topics
        ]
        return [self._item(at, site, topics) for at, site in enumerate(sites)], clouds

    def _item(self, position: int, site_id: int, topics: Sequence[int]) -> Item:
        finished = self._finished
        row = finished.snapshot.site_rows[site_id]
        site = finished.snapshot.sites[row]
        return Item(
            position=position,
            site_id=site_id,
            key=site.key,
            title=site.title,
            url=site.url,
            pages=self._pages(site_id, row),
            assigned=[topic for topic in topics if topic in self.assigned[site_id]],
            shares=finished.site_shares[row, list(map(finished.row, topics))].tolist(),
        )

    def _pages(self, site_id: int, row: int) -> list[dict[str, str]]:
        """The texts that the run was trained on: of a very large site, an even spread."""
        snapshot = self._finished.snapshot
        places = np.flatnonzero(snapshot.page_sites == row)
        places = places[
            np.linspace(0, len(places) - 1, min(len(places), MOST_PAGES)).round().astype(int)
        ]
        today = self._db.execute(select(Page.id, Page.title, Page.url).filter_by(site_id=site_id))
        titles = {page.id: page.title or page.url for page in today}
        return [
            {
                "title": titles.get(int(snapshot.page_ids[at]), ""),
                "digest": snapshot.page_digests[at],
            }
            for at in places
        ]
