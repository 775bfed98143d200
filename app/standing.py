"""Where a collection stands, and so what its librarian should do next."""

from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import accepted
from app.cataloguing.models import Decision
from app.collections.models import Collection
from app.headings.store import count_headings
from app.jobs.models import Job
from app.jobs.queue import active_jobs
from app.runs.models import Run
from app.runs.notes import topic_notes
from app.runs.store import current_run
from app.sites.models import Kind, Site, Verdict
from app.study.models import Study


@dataclass(frozen=True)
class Standing:
    sites: int
    modelled: int
    uncrawled: int
    headings: int
    run: Run | None
    judged: int  # topics of that run
    catalogued: int
    studies: int
    jobs: list[Job]

    @property
    def next_step(self) -> str:
        """The first that applies."""
        steps = {
            "wait": bool(self.jobs) and self.run is None,
            "import sites": not self.sites,
            "crawl": not self.modelled and self.uncrawled,
            "mend sites": not self.modelled,
            "import headings": not self.headings,
            "train": self.run is None,
            "update": self.run and self.run.changed_since and not self.jobs,
            "judge topics": not self.judged and not self.catalogued,
            "catalogue": self.catalogued < self.modelled,
        }
        return next((step for step, applies in steps.items() if applies), "export")


def standing_of(db: Session, collection: Collection) -> Standing:
    is_uncrawled = (Site.kind == Kind.SEED) & (Site.verdict == Verdict.NO_PAGES)
    tally = select(
        func.count(), func.count().filter(Site.included), func.count().filter(is_uncrawled)
    )
    sites, modelled, uncrawled = db.execute(tally.where(Site.collection_id == collection.id)).one()
    run = current_run(db, collection)
    catalogued = select(func.count(Decision.site_id.distinct())).where(*accepted(collection))
    return Standing(
        sites=sites,
        modelled=modelled,
        uncrawled=uncrawled,
        headings=count_headings(db, collection),
        run=run,
        judged=len(topic_notes(db, run)) if run else 0,
        catalogued=db.scalar(catalogued) or 0,
        studies=db.scalar(select(func.count()).where(Study.collection_id == collection.id)) or 0,
        jobs=list(active_jobs(db, collection)),
    )
