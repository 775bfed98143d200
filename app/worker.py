"""Maps each kind of job to its function, and does the jobs that the queue brings."""

from typing import Any

from sqlalchemy.orm import Session

from app import upkeep
from app.cataloguing import jobs as cataloguing
from app.cataloguing.upkeep import UPKEEP as SUGGESTIONS_UPKEEP
from app.files.encodings import decoding_as
from app.heading_list import jobs as heading_list
from app.headings import jobs as headings
from app.jobs.models import Job
from app.jobs.progress import Progress
from app.jobs.running import WORK, Work, run_here
from app.languages import jobs as languages
from app.locks import sign_of_life
from app.operations import jobs as operations
from app.operations.tidying import tidy
from app.pairs import jobs as pairs
from app.pairs.upkeep import UPKEEP as WORDS_UPKEEP
from app.publishing import jobs as publishing
from app.runs import jobs as runs
from app.schema import all_tables
from app.search import jobs as search
from app.sites import jobs as sites
from app.study import jobs as study

__all__ = ["run_here", "work_forever"]

# Before there are threads: a query that meets another thread's half-imported models fails, and
# SQLAlchemy then refuses every later one.
all_tables()


def _reporting_encodings(do: Work) -> Work:
    """The job reads its files in the encoding named for it, and reports what was assumed."""

    def reporting(db: Session, job: Job, progress: Progress) -> dict[str, Any]:
        with decoding_as(job.arguments.get("encoding", "")) as decodings:
            result = do(db, job, progress)
        notes = decodings.notes()
        return result | {"notes": [*notes, *result.get("notes", [])]} if notes else result

    return reporting


for package in (
    sites,
    headings,
    pairs,
    runs,
    study,
    cataloguing,
    heading_list,
    languages,
    operations,
    publishing,
    search,
):
    WORK.update({kind: _reporting_encodings(job) for kind, job in package.JOBS.items()})


def keep_up(db: Session) -> None:
    upkeep.keep_up(db, [*search.UPKEEP, *SUGGESTIONS_UPKEEP, *WORDS_UPKEEP.values()])


def work_forever(*, until_input_ends: bool = False) -> None:
    from app.jobs.supervisor import work  # with DBOS, which no command needs

    with sign_of_life() as lock:
        work(lock, tidy, keep_up, until_input_ends=until_input_ends)
