"""Where a collection stands, and so what its librarian should do next."""

from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.cataloguing import browsing
from app.cataloguing.models import Decision, Origin
from app.cataloguing.upkeep import LEARN, READ
from app.collections.models import Collection
from app.curation import by_topic
from app.errors import UnavailableError
from app.headings.reviewing import count_awaiting_review
from app.headings.store import count_headings
from app.jobs.models import Job
from app.jobs.queue import active_jobs
from app.pairs.jobs import FIND_WORDS, PREPARE
from app.runs.models import Run
from app.runs.naming.job import JOB_KIND as NAME
from app.runs.review.lines import edits_but_names
from app.runs.review.notes import topic_notes
from app.runs.store import all_runs, current_run
from app.sites.crawling.planning import count_left_by_stopped_crawl
from app.sites.models import Inclusion, Kind, Site
from app.study.models import Study

ENOUGH_JUDGED = 20  # topics, after which cataloguing is the better use of her time
UNSEEN = (LEARN, PREPARE, FIND_WORDS)  # jobs that follow every change, and that nobody waits for


@dataclass(frozen=True)
class WorkflowStatus:
    sites: int
    modelled: int
    other_languages: int  # sites
    uncrawled: int
    to_crawl: int  # sites that a stopped crawl left
    headings: int
    doubtful: int  # headings that came close to a record
    run: Run | None
    stopped: Run | None  # the newest run, if it was cancelled or failed and none has finished
    judged: int  # topics of that run
    reach: float  # sites to a topic: see `by_topic.reach_of`
    by_site: bool  # she has begun to decide site by site
    edits_wait: bool  # for an update of that run
    catalogued: int
    unreviewed: int  # sites
    studies: int
    jobs: list[Job]
    failure: Job | None  # the newest job, if it failed

    @property
    def enough_judged(self) -> int:
        return min(ENOUGH_JUDGED, ((self.run and self.run.figures) or {}).get("topics", 0))

    @property
    def is_by_topic(self) -> bool:
        """Whether to recommend the route by topic. `benchmarks.routes` shows when it pays."""
        return self.reach >= by_topic.WORTHWHILE_REACH and not self.by_site

    @property
    def next_step(self) -> str:
        """The first that applies."""
        is_busy = any(job.kind not in (READ, NAME) for job in self.jobs)
        is_behind = self.edits_wait or (self.run and self.run.changed_since)
        steps = {
            "wait": is_busy and self.run is None,
            "import sites": not self.sites,
            "crawl": not self.modelled and self.uncrawled,
            "other languages": not self.modelled and self.other_languages,
            "mend sites": not self.modelled,
            "resume": self.stopped,
            "import headings": not self.headings,
            "match headings": self.doubtful and self.run is None,
            "train": self.run is None,
            "update": is_behind and not is_busy,
            "judge topics": self.judged < self.enough_judged and self.is_by_topic,
            "catalogue": self.unreviewed or not self.catalogued,
        }
        return next((step for step, applies in steps.items() if applies), "export")


def _reach(run: Run | None) -> float:
    """A damaged run must not take Home down."""
    with suppress(UnavailableError):
        return by_topic.reach_of(run) if run else 0
    return 0


def workflow_status(db: Session, collection: Collection) -> WorkflowStatus:
    is_uncrawled = (Site.kind == Kind.SEED) & (Site.verdict == Inclusion.NO_PAGES)
    tally = select(
        func.count(),
        func.count().filter(Site.included),
        func.count().filter(Site.verdict == Inclusion.LANGUAGE),
        func.count().filter(is_uncrawled),
    )
    ours = tally.where(Site.collection_id == collection.id)
    sites, modelled, others, uncrawled = db.execute(ours).one()
    run = current_run(db, collection)
    latest = None if run else next(iter(all_runs(db, collection)), None)
    notes = topic_notes(db, run, with_names=False) if run else {}
    catalogue = browsing.standing(db, collection)
    newest = db.scalar(
        select(Job)
        .filter_by(collection_id=collection.id)
        .where(Job.kind.not_in([READ, *UNSEEN]))
        .order_by(Job.id.desc())
        .limit(1)
    )
    decisions = select(Decision.id).filter_by(collection_id=collection.id)
    one_by_one = decisions.where(Decision.origin != Origin.BULK)
    return WorkflowStatus(
        sites=sites,
        modelled=modelled,
        other_languages=others,
        uncrawled=uncrawled,
        to_crawl=count_left_by_stopped_crawl(db, collection),
        headings=count_headings(db, collection),
        doubtful=count_awaiting_review(db, collection),
        run=run,
        stopped=latest if latest and not latest.is_active else None,
        judged=sum(note.is_review for note in notes.values()),
        reach=_reach(run),
        by_site=db.scalar(one_by_one.limit(1)) is not None,
        edits_wait=run is not None and any(map(run.awaits, edits_but_names(db, run))),
        catalogued=catalogue.catalogued,
        unreviewed=catalogue.waiting,
        studies=db.scalar(select(func.count()).where(Study.collection_id == collection.id)) or 0,
        jobs=[job for job in active_jobs(db, collection) if job.kind not in UNSEEN],
        failure=newest if newest and newest.state == "failed" else None,
    )
