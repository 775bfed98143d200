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
from app.sites.models import Kind, Site, Verdict

_IS_SEED = Site.kind == Kind.SEED
CHOICES = {
    "unfinished": Site.crawl_due.is_(True),
    "empty": _IS_SEED & (Site.verdict == Verdict.NO_PAGES),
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
    if active_jobs(db, collection, CRAWL):
        raise ConflictError("A crawl is under way already. Let it end, or cancel it.")
    which = which or ("unfinished" if count_choices(db, collection)["unfinished"] else "all")
    chosen = CHOICES[which] if isinstance(which, str) else _IS_SEED & Site.id.in_(which)
    ours = Site.collection_id == collection.id
    count = db.scalar(select(func.count()).where(ours, chosen))
    if not count:
        raise ConflictError("There are no seeds to crawl. Import a seed list first.")
    db.execute(update(Site).where(ours).values(crawl_due=chosen))
    title = f"Crawl of {count:,} {'site' if count == 1 else 'sites'}"
    return add_job(db, collection, CRAWL, title, asdict(limits), "/sites")
