"""Maps each kind of job to its function, and does the jobs that the queue brings."""

from app.cataloguing import jobs as cataloguing
from app.corpus import jobs as corpus
from app.headings import jobs as headings
from app.jobs.queue import huey
from app.jobs.running import WORK, run_here
from app.operations import jobs as operations
from app.runs import jobs as runs
from app.sites import jobs as sites

__all__ = ["run_here", "work_forever"]

for package in (sites, headings, corpus, runs, cataloguing, operations):
    WORK.update(package.JOBS)


def work_forever() -> None:
    huey().create_consumer(workers=2, periodic=False, initial_delay=0.05, max_delay=0.1).run()
