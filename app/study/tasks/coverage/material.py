"""What a run can give a study, and the copies that the study keeps of it."""

from collections.abc import Iterable, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.runs.clouds.layout import MOST_WORDS, lay_out
from app.runs.finished import open_run
from app.runs.models import Run
from app.runs.topics import topics_of
from app.sites.models import Site
from app.study.design.freezing import site_as_trained
from app.study.models import Cloud, Condition, Item, Study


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
        drawn = [item.site_id for item in condition.items if item.site_id]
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
        content = {
            "assigned": [topic for topic in topics if topic in self.assigned[site_id]],
            # In the order of the condition's clouds.
            "shares": finished.site_shares[row, list(map(finished.row, topics))].tolist(),
        }
        return site_as_trained(self._db, finished, site_id, position, content)
