"""Jobs that last until they are told to end. Run as a module, this is `aboutness` with them."""

import os
import sys
import time
from pathlib import Path

import app.worker  # noqa: F401 (first, or it would put the real "train" back)
from app.cli.main import main
from app.cli.output import run_with_progress
from app.collections.store import create_collection
from app.db import session
from app.errors import InputError
from app.jobs.progress import Progress
from app.jobs.queue import add_job
from app.jobs.running import WORK
from app.jobs.tasks import spread, task
from app.runs.training.trainer import STAGE, train_runs
from app.settings import data_folder

SLOWLY = "slowly"  # a file in the data folder


def wait_for_file(db, job, progress):
    while not Path(job.arguments["until"]).exists():
        progress.update("Waiting", 1, 2)
        time.sleep(0.02)
    create_collection(db, f"made by job {job.id}")
    return {}


@task
def square(db, part, progress):
    number, folder = part[0], Path(part[1])
    if number == "wrong":
        raise InputError("This part is wrong.")
    (folder / f"begun-{number}-{os.getpid()}").touch()
    try:
        while not (folder / "go").exists():
            progress.update("Waiting")
            time.sleep(0.02)
    finally:
        (folder / f"stopped-{number}").touch()
    return number**2


def in_parts(db, job, progress):
    parts = [[part, job.arguments["folder"]] for part in job.arguments["parts"]]
    try:
        return {"results": list(spread(db, square, parts, progress, "Squaring"))}
    except InputError as error:  # of that kind, whichever worker met it
        raise InputError(f"Mend it. {error}") from error


def wait_or_train(db, job, progress):
    return (wait_for_file if job.arguments else train_runs)(db, job, progress)


def update_slowly(progress, stage, *position, update=Progress.update):
    """A small run can end between two looks at it, unless it is held back."""
    if stage == STAGE and (data_folder() / SLOWLY).exists():
        time.sleep(0.5)
    update(progress, stage, *position)


if __name__ == "__main__":
    Progress.update = update_slowly
    WORK.update(wait=wait_for_file, parts=in_parts, train=wait_or_train)
    if sys.argv[1] == "wait":
        with session() as db:
            run_with_progress(db, add_job(db, None, "wait", "Wait", {"until": sys.argv[2]}))
    else:
        main()
