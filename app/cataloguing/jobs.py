"""The kinds of job that this package does."""

from typing import Any

from sqlalchemy.orm import Session

from app.cataloguing import upkeep
from app.collections.models import Collection
from app.corpus.current import current_corpus
from app.files.report import ImportReport
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.running import Work
from app.jobs.uploads import job_paths

IMPORT = "subjects.import"


def import_arguments(author: str, add_headings: bool, overrule: bool = False) -> dict[str, Any]:
    return {"author": author, "add_headings": add_headings, "overrule": overrule}


def _import(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
    """With no paths, it reads the records that the sites came with."""
    from app.cataloguing.candidates import offer_words
    from app.cataloguing.importing import import_subjects, statements_in, statements_in_own_records

    collection, report = db.get_one(Collection, job.collection_id), ImportReport()
    with job_paths(job) as paths:
        if paths:
            statements = statements_in(paths, report, progress)
        else:
            statements = statements_in_own_records(db, collection, report)
        author, add_headings = job.arguments["author"], job.arguments["add_headings"]
        overrule = job.arguments.get("overrule", False)  # which release 1's jobs do not have
        import_subjects(
            db,
            collection,
            statements,
            report,
            author,
            add_headings,
            overrule=overrule,
            title=job.title,
        )
    db.commit()
    offer_words(db, collection, current_corpus(db, collection, progress))
    return report.as_json()


JOBS: dict[str, Work] = {IMPORT: _import} | upkeep.JOBS
