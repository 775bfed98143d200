"""An empty installation for each test, and ways into it that need no server."""

import json
import os
import shutil
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from fastapi.testclient import TestClient
from sqlalchemy import select

from app.accounts import signing_in
from app.accounts.roles import set_role
from app.accounts.tokens import create_token
from app.application import create_application
from app.cli.main import main
from app.collections.store import ensure_collection
from app.db import engine, session
from app.http.access import SIGN_IN_COOKIE
from app.http.csrf import CSRF_COOKIE, token_for
from app.jobs.models import Job
from app.jobs.running import run_queued
from app.schema import migrate
from app.settings import Settings, settings
from tests.support.postgres import POSTGRES, new_database

PASSWORD = "a long test password"
# What is slow to make is made once, and a test that asks for these fixtures starts with a copy.
STARTS = {
    "with_catalogue": {"catalogue"},
    "with_archive": {"archive"},
    "with_runs": {"themed", "runs"},
    "with_run": {"themed", "run"},
    "with_themes": {"themed"},
}


def pytest_configure(config):
    config.addinivalue_line("markers", "database: touches the database, so runs on PostgreSQL too")
    # Whoever runs the tests may have a real installation set up in their shell.
    for name in Settings.model_fields.keys() - {"spacy_model", "cache"}:
        os.environ.pop(f"ABOUTNESS_{name.upper()}", None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "migrated" in item.fixturenames:
            item.add_marker(pytest.mark.database)


@dataclass
class Installation:
    data: Path
    database_url: str = ""

    @contextmanager
    def in_use(self):
        """Points this process, and those that it starts, at this installation."""
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ABOUTNESS_DATA", str(self.data))
            patch.setenv("ABOUTNESS_DATABASE_URL", self.database_url)
            # No test may reach the real id.loc.gov: nothing listens on port 1.
            patch.setenv("ABOUTNESS_LOC_URL", "http://127.0.0.1:1")
            settings.cache_clear()
            used = engine()
            try:
                yield self.data
            finally:
                used.dispose()
                settings.cache_clear()

    @contextmanager
    def copied_to(self, folder):
        """Copying takes a fraction of the time that migrating or training would."""
        shutil.copytree(self.data, folder)
        with new_database(self.database_url) if self.database_url else nullcontext("") as url:
            yield Installation(folder, url)

    @contextmanager
    def filled(self, folders, fill):
        """A copy on which `fill(db)` has worked, for tests to copy in turn."""
        with self.copied_to(folders.mktemp("filled") / "data") as copy:
            with copy.in_use(), session() as db:
                fill(db)
            yield copy


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    with new_database() if POSTGRES else nullcontext("") as url:
        empty = Installation(tmp_path_factory.mktemp("migrated"), url)
        with empty.in_use():
            migrate()
        yield empty


@pytest.fixture
def configure():
    """Change settings for this test and the processes it starts: `configure(loc_url=...)`."""

    patch = pytest.MonkeyPatch()

    def change(**values):
        for name, value in values.items():
            patch.setenv(f"ABOUTNESS_{name.upper()}", str(value))
        settings.cache_clear()

    yield change
    patch.undo()
    settings.cache_clear()


@pytest.fixture
def installation(request, migrated, tmp_path):
    asked = set(request.fixturenames)
    start = next((name for name, needs in STARTS.items() if needs <= asked), "migrated")
    with request.getfixturevalue(start).copied_to(tmp_path / "data") as copy, copy.in_use() as data:
        yield data


@pytest.fixture
def db(installation):
    with session() as db:
        yield db


@pytest.fixture
def collection(db):
    made = ensure_collection(db, "default")
    db.commit()
    return made


@pytest.fixture
def user(db):
    made = signing_in.create_user(db, "librarian", PASSWORD, is_administrator=True)
    db.commit()
    return made


@pytest.fixture(scope="session")
def portal():
    """One event loop for all clients and servers: the application's semaphores wake no other."""
    with start_blocking_portal() as portal, pytest.MonkeyPatch.context() as patch:
        patch.setattr(TestClient, "portal", portal)
        yield portal


@pytest.fixture(scope="session")
def application(portal):
    return create_application()


@pytest.fixture
def stranger(installation, application):
    """A client that has not signed in. Its forms pass the CSRF check."""
    return TestClient(
        application,
        base_url="http://localhost",
        cookies={CSRF_COOKIE: "token"},
        headers={"X-CSRF-Token": "token"},
    )


@pytest.fixture
def sign_in_secret(db, user):
    secret = signing_in.sign_in(db, user)
    db.commit()
    return secret


def signed_in_client(application, secret):
    cookies, headers = {SIGN_IN_COOKIE: secret}, {"X-CSRF-Token": token_for(secret)}
    return TestClient(application, "http://localhost", cookies=cookies, headers=headers)


@pytest.fixture
def client(application, sign_in_secret):
    """A client signed in as an administrator."""
    return signed_in_client(application, sign_in_secret)


@pytest.fixture
def client_as(db, application):
    """Signs in someone new, who has one role: `client_as("reader", collection)`."""

    def sign_in(role, collection):
        person = signing_in.create_user(db, f"{role} of {collection.name}")
        set_role(db, person, collection, role)
        secret = signing_in.sign_in(db, person)
        db.commit()
        return signed_in_client(application, secret)

    return sign_in


@pytest.fixture
def token(db, user):
    """An administrator's API token."""
    made = create_token(db, user, "tests")
    db.commit()
    return made


@pytest.fixture
def api(application, token):
    """A client that sends an administrator's API token."""
    return TestClient(application, "http://localhost", headers={"Authorization": f"Bearer {token}"})


@pytest.fixture
def work(db):
    """Do the queued jobs in this process, as a worker would."""
    import app.worker  # noqa: F401 (it maps the kinds of job to their functions)

    def drain():
        db.commit()
        while job_id := db.scalar(select(Job.id).filter_by(state="queued").order_by(Job.id)):
            run_queued(job_id)
        db.expire_all()

    return drain


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(installation, capsys):
    """Run a command: `cli("sites", "list", "--json").json`."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Outcome(ended.value.code, *capsys.readouterr())

    return run
