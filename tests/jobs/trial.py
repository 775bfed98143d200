"""A job that lasts until it is told to end. Run as a module, this is `aboutness` with that job."""

import sys
import time
from pathlib import Path

import app.worker  # noqa: F401 (first, or it would put the real "train" back)
from app.cli.main import main
from app.cli.output import run_with_progress
from app.collections.store import create_collection
from app.db import session
from app.jobs.queue import add_job
from app.jobs.running import WORK


def wait_for_file(db, job, progress):
    while not Path(job.arguments["until"]).exists():
        progress.update("Waiting", 1, 2)
        time.sleep(0.02)
    create_collection(db, f"made by job {job.id}")
    return {}


if __name__ == "__main__":
    WORK.update(wait=wait_for_file, train=wait_for_file)
    if sys.argv[1] == "wait":
        with session() as db:
            run_with_progress(db, add_job(db, None, "wait", "Wait", {"until": sys.argv[2]}))
    else:
        main()
