"""Two `aboutness worker` processes on one installation share jobs and tasks."""

import os
import subprocess
import sys

import psutil
import pytest
from dbos import DBOSClient, DBOSPortableJSONSerializer
from sqlalchemy import select

from app.collections.store import create_collection
from app.jobs.queue import add_job, cancel, start
from app.jobs.recovery import live_workers
from app.jobs.uploads import named_paths
from app.runs.launching import plan_comparison
from app.settings import data_folder, settings
from app.sites.importing import import_sites
from app.sites.jobs import IMPORT
from app.sites.models import Page, Site
from tests.jobs.trial import SLOWLY
from tests.sites.support import Warc, html
from tests.support.themes import THEMES, theme_text, train
from tests.support.waiting import eventually

ITERATIONS = 300


@pytest.fixture
def workers(db, configure):
    """By the names that their jobs' rows give them."""
    configure(redis_url="redis://127.0.0.1:1/0")  # release 1's setting, with nothing listening
    command = [sys.executable, "-m", "tests.jobs.trial", "worker", "--threads", "1"]
    started = [psutil.Popen(command, stdin=subprocess.DEVNULL) for _ in range(2)]
    try:
        eventually(lambda: len(live_workers(db)) == 2)
        yield {f"{os.uname().nodename}:{process.pid}": process for process in started}
    finally:
        for process in started:
            if process.poll() is None:
                process.kill()
            process.wait()


def ended(db, job):
    eventually(lambda: db.refresh(job) or not job.is_active, seconds=300)
    return job


def begun(folder, count):
    """The processes that have begun a part, once so many parts have been begun."""
    eventually(lambda: len(list(folder.glob("begun-*"))) >= count)
    return {int(path.name.split("-")[2]) for path in folder.glob("begun-*")}


def tasks_begun(function):
    address = settings().database_url or f"sqlite:///{data_folder() / 'workflows.db'}"
    client = DBOSClient(system_database_url=address, serializer=DBOSPortableJSONSerializer())
    try:
        return sum(function in str(one.input) for one in client.list_workflows(name="tasks"))
    finally:
        client.destroy()


def test_tasks_are_shared_cancelled_failed_and_taken_over(db, workers, tmp_path):
    def in_parts(name, *parts):
        (folder := tmp_path / name).mkdir()
        arguments = {"folder": str(folder), "parts": parts}
        return start(db, add_job(db, None, "parts", name, arguments)), folder

    job, folder = in_parts("cancelled", 1, 2, 3)
    assert begun(folder, 2) == {process.pid for process in workers.values()}
    cancel(db, job)
    db.commit()
    assert ended(db, job).state == "cancelled"
    assert len(list(folder.glob("stopped-*"))) == len(list(folder.glob("begun-*"))) == 2

    job, folder = in_parts("failed", "wrong", 2)
    assert (ended(db, job).state, job.error) == ("failed", "Mend it. This part is wrong.")

    job, folder = in_parts("killed", 1, 2, 3, 4)
    begun(folder, 2)
    db.refresh(job)
    next(process for name, process in workers.items() if name != job.worker).kill()
    (folder / "go").touch()
    assert (ended(db, job).result, job.crashes) == ({"results": [1, 4, 9, 16]}, 0)


def test_shared_archives_give_what_a_command_imports(db, collection, workers, tmp_path):
    (folder := tmp_path / "crawl").mkdir()
    for theme in list(THEMES)[:3]:
        archive = Warc(folder / f"{theme}.warc")
        for page in range(8):
            markup = html(theme_text(theme, page), head=f"<!-- {'padding ' * 2000} -->")
            archive.response(f"http://{theme}.example/{page}", markup)
        archive.revisit(f"http://{theme}.example/7", archive.last)
    (folder / "broken.warc").write_bytes(b"no archive" * 20_000)
    job = start(db, add_job(db, collection, IMPORT, "Import", named_paths([folder])))
    alone = create_collection(db, "alone")
    db.commit()
    report = import_sites(db, alone, [folder]).as_json()

    def stored(of):
        pages = select(Site.key, Page.url, Page.digest, Page.captured, Page.included).join(Page)
        return db.execute(pages.where(Site.collection_id == of.id).order_by(Page.id)).all()

    assert ended(db, job).result == report
    assert (report["added"], len(report["skipped"])) == (24, 1)
    assert stored(collection) == stored(alone)
    assert tasks_begun("_read_archive") == 4


@pytest.mark.long
def test_a_comparison_outlives_the_worker_that_leads_it(db, themed, workers, cli):
    (slowly := data_folder() / SLOWLY).touch()
    runs, job = plan_comparison(db, themed, iterations=ITERATIONS)
    start(db, job)

    def catch_at_work():
        db.expire_all()
        under_way = [run for run in runs if run.iteration]
        return len(under_way) == 2 and under_way

    interrupted = eventually(catch_at_work)
    workers[job.worker].kill()
    slowly.unlink()
    assert (ended(db, job).state, job.crashes) == ("finished", 1)
    db.expire_all()
    for run in interrupted:  # one seed gives one result, interrupted or not
        again = train(db, themed, run.preset, ITERATIONS)
        assert cli("topics", run.id, "--json").json == cli("topics", again.id, "--json").json
