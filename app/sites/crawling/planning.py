"""Deciding which sites the next crawl visits."""

from collections.abc import Sequence
from dataclasses import asdict

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import ConflictError
from app.jobs.models import Job
from app.jobs.queue import active_jobs, add_job
from app.sites.crawling.limits import Limits
from app.sites.jobs import CRAWL
from app.sites.models import Inclusion, Kind, Site

_IS_SEED = Site.kind == Kind.SEED
CHOICES = {
    "unfinished": Site.crawl_due.is_(True),
    "empty": _IS_SEED & (Site.verdict == Inclusion.NO_PAGES),
    "all": _IS_SEED & Site.choice.is_not(False),
}


def count_choices(db: Session, collection: Collection) -> dict[str, int]:
    counts = select(*(func.count().filter(condition) for condition in CHOICES.values()))
    row = db.execute(counts.select_from(Site).where(Site.collection_id == collection.id)).one()
    return dict(zip(CHOICES, row, strict=True))


def plan_crawl(
    db: Session, collection: Collection, limits: Limits, which: str | Sequence[int] = ""
) -> Job:
    """`which` is one of CHOICES, or sites' ids. Left empty, it resumes a crawl or starts anew."""
    _refuse_during_a_crawl(db, collection)
    which = which or ("unfinished" if count_choices(db, collection)["unfinished"] else "all")
    chosen = CHOICES[which] if isinstance(which, str) else _IS_SEED & Site.id.in_(which)
    ours = Site.collection_id == collection.id
    sites = db.scalars(select(Site.id).where(ours, chosen)).all()
    if not sites and which == "unfinished":
        raise ConflictError("No crawl is left to resume.")
    if not sites:
        raise ConflictError("There are no seeds to crawl. Import a seed list first.")
    # A crawl of some sites leaves those of a stopped crawl waiting.
    is_of_some = which not in ("all", "unfinished")
    due = chosen | Site.crawl_due if is_of_some else chosen
    db.execute(update(Site).where(ours).values(crawl_due=due))
    arguments = asdict(limits) | ({"sites": list(sites)} if is_of_some else {})
    title = f"Crawl of {len(sites):,} {'site' if len(sites) == 1 else 'sites'}"
    return add_job(db, collection, CRAWL, title, arguments, "/sites")


def last_limits(db: Session, collection: Collection) -> Limits:
    jobs = select(Job.arguments).filter_by(collection_id=collection.id, kind=CRAWL)
    return Limits.among(db.scalar(jobs.order_by(Job.id.desc()).limit(1)) or {})


def count_left_by_stopped_crawl(db: Session, collection: Collection) -> int:
    return 0 if active_jobs(db, collection, CRAWL) else count_choices(db, collection)["unfinished"]


def abandon_crawl(db: Session, collection: Collection) -> None:
    _refuse_during_a_crawl(db, collection)
    db.execute(update(Site).filter_by(collection_id=collection.id).values(crawl_due=False))


def _refuse_during_a_crawl(db: Session, collection: Collection) -> None:
    if active_jobs(db, collection, CRAWL):
        raise ConflictError("A crawl is under way already. Let it end, or cancel it.")
