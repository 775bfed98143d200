"""The kinds of job that this package does."""

from typing import Any

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.running import Work
from app.jobs.uploads import job_paths

IMPORT = "headings.import"
UPDATE_FROM = {"authority": "headings.update_from_authority", "loc": "headings.update_from_loc"}
LOAD_AUTHORITY = "authority.load"
REMOVE_VOCABULARY = "authority.remove"


def _import(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.headings.importing import import_headings

    collection = db.get_one(Collection, job.collection_id)
    options = {name: job.arguments.get(name) or None for name in ("language", "column")}
    author = job.arguments.get("author", "")
    with job_paths(job) as paths:
        return import_headings(db, collection, paths, progress, author=author, **options).as_json()


def _update_from_authority(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.headings.reconciling import MatchStatus, summary
    from app.headings.refreshing import refresh_all_from_authority
    from app.headings.reviewing import match_again

    collection = db.get_one(Collection, job.collection_id)
    report = refresh_all_from_authority(db, collection, progress)
    if verdicts := match_again(db, collection, progress):
        report.updated += verdicts[MatchStatus.MATCHED]
        report.notes.append(summary(verdicts))
    return report.as_json()


def _update_from_loc(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.headings.refreshing import refresh_all_from_loc

    return refresh_all_from_loc(db, db.get_one(Collection, job.collection_id), progress).as_json()


def _load_authority(_db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.headings.authority.loading import load_records
    from app.headings.readers.formats import Reader

    reader = Reader(language=job.arguments.get("language") or "en", progress=progress)
    with job_paths(job) as paths:
        load_records(reader.read_paths(paths), reader.report, progress)
    return reader.report.as_json()


def _remove_vocabulary(_db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    from app.headings.authority.loading import remove_vocabulary

    remove_vocabulary(job.arguments["vocabulary"], progress)
    return {}


JOBS: dict[str, Work] = {
    IMPORT: _import,
    UPDATE_FROM["authority"]: _update_from_authority,
    UPDATE_FROM["loc"]: _update_from_loc,
    LOAD_AUTHORITY: _load_authority,
    REMOVE_VOCABULARY: _remove_vocabulary,
}
