"""The data folder that each release left opens whole. `tests.support.keep_release` makes them."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from app import __version__
from app.cataloguing import steps
from app.cataloguing.models import StepKind
from app.collections.store import find_collection
from app.db import session
from app.http.access import SIGN_IN_COOKIE
from app.jobs.models import Job
from app.operations.archive import DATABASE, MANIFEST
from app.operations.copying import opened, tables_of
from app.operations.restoring import restore
from app.operations.upgrading import bring_up_to_date
from app.sites.models import Page, PageCapture
from tests.support.installation import PASSWORD, Installation
from tests.support.keep_release import RELEASES, rows_by_table, surface_of
from tests.support.postgres import POSTGRES, needs_sqlite
from tests.support.server import Server
from tests.support.waiting import eventually


@pytest.fixture(params=sorted(RELEASES.glob("*.zip")), ids=lambda path: path.stem)
def release(request):
    return request.param


@pytest.fixture
def released(release, tmp_path):
    shutil.unpack_archive(release, tmp_path)
    return tmp_path / "data"


@pytest.fixture
def installation(released, migrated, tmp_path):
    """On PostgreSQL, the folder comes by way of a backup, as the manual says to move one."""
    if not POSTGRES:
        with Installation(released).in_use() as folder:
            bring_up_to_date()
            yield folder
        return
    (released / MANIFEST).write_text(json.dumps({"format": 1}))
    backup = shutil.make_archive(tmp_path / "moved", "zip", released)
    with migrated.copied_to(tmp_path / "restored") as empty, empty.in_use() as folder:
        restore(Path(backup))
        shutil.copytree(released / "backups", folder / "backups")  # no backup holds another
        yield folder


def as_far_as(answer, earlier):
    """A later release may say more, and round otherwise."""
    if isinstance(earlier, dict):
        return {key: as_far_as(answer[key], earlier[key]) for key in earlier}
    if isinstance(earlier, list):
        return [as_far_as(*pair) for pair in zip(answer, earlier, strict=True)]
    return pytest.approx(answer, rel=1e-4) if isinstance(earlier, float) else answer


def test_this_release_has_left_one():
    assert (RELEASES / f"{__version__}.zip").is_file()


def test_it_opens_whole_and_the_work_goes_on(db, cli, stranger, routes, tmp_path):
    made = json.loads((tmp_path / "made.json").read_text())
    known = made["known"]
    assert as_far_as(rows_by_table(db), made["rows"]) == made["rows"]
    for question, answer in made["answers"].items():
        given = cli(*question.split(), "--json").json
        if question.startswith("authority search"):  # the built-in LCSH follows what was loaded
            given = given[: len(answer)]
        assert as_far_as(given, answer) == answer, question

    stranger.post("/sign-in", data={"name": "keeper", "password": PASSWORD})
    assert SIGN_IN_COOKIE in stranger.cookies
    for route in routes:
        if route.method == "GET" and route.path.startswith(("/c/", "/take/", "/admin", "/jobs/")):
            status = route.send(stranger, known).status_code
            is_unpublished = "/publish/" in route.path and status == 404
            assert status in (200, 302, 303, 400, 409) or is_unpublished, route

    assert cli("runs", "resume", known["stopped_run_id"]).status == 0
    assert cli("runs", "update", known["run_id"]).status == 0
    assert cli("export", "marc", "--out", tmp_path / "all.mrc", "--json").json["subjects"] > 0


def test_its_commands_routes_and_keys_are_still_there(db, application, release, tmp_path):
    known = json.loads((tmp_path / "made.json").read_text())["known"]
    promised = set(release.with_suffix(".txt").read_text().splitlines())
    assert promised - surface_of(db, application, known, tmp_path) == set()


def test_its_import_of_subjects_keeps_its_undo(db):
    collection = find_collection(db, "default")
    [batch] = steps.batches_of(db, collection, "command line", StepKind.IMPORT)
    assert batch.told == "“Import subjects”: 1 decision on 1 site"
    steps.undo(db, collection, batch.key, "command line")
    assert steps.last_step(db, collection, "command line") is None


def test_each_of_its_pages_is_one_capture(db):
    pages = db.execute(select(Page.id, Page.captured).order_by(Page.id)).all()
    captures = select(PageCapture.page_id, PageCapture.date).order_by(PageCapture.page_id)
    assert db.execute(captures).all() == pages != []


def test_its_own_backup_is_restored(released, migrated, tmp_path):
    [backup] = released.glob("backups/*.zip")
    with zipfile.ZipFile(backup) as archive:
        earlier = archive.extract(DATABASE, tmp_path / "earlier")
    with opened(earlier) as database, database.connect() as connection:
        tables = {name: table for name, table in tables_of(connection).items() if name != "jobs"}
        rows = {name: len(connection.execute(select(one)).all()) for name, one in tables.items()}
    with migrated.copied_to(tmp_path / "restored") as empty, empty.in_use():
        restore(backup)
        with session() as db:
            assert as_far_as(rows_by_table(db), rows) == rows
    assert rows["sites"]


@needs_sqlite
def test_the_jobs_that_it_left_are_done(released, tmp_path):
    """One that was waiting, and one whose worker was killed."""
    with closing(sqlite3.connect(released / DATABASE)) as earlier, earlier:
        earlier.executemany(
            "INSERT INTO jobs (id, state, kind, title, arguments, next_page, stage, error,"
            " cancel_requested, for_workers, attempt, worker, crashes, created_at)"
            " VALUES (?, ?, 'backup', 'Back up', '{}', '', '', '', 0, 1, '', '', 0, '2026-12-28')",
            [(1001, "queued"), (1002, "running")],
        )
    with Installation(released).in_use(), Server(tmp_path / "log"), session() as db:
        states = select(Job.state).where(Job.id.in_([1001, 1002]))
        eventually(lambda: db.scalars(states).all() == ["finished", "finished"])
