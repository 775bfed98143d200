"""A full disk and damaged files give a clear message, and harm nothing else."""

import errno
import os
import re
import resource
from contextlib import contextmanager

import pytest
from sqlalchemy import event

from app.db import engine
from app.faults import FULL
from app.operations.tidying import tidy
from tests.support.library import MARKUP
from tests.support.postgres import needs_sqlite


@contextmanager
def files_limited_to(size):
    """Python ignores the signal, so a write past the limit fails as on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@needs_sqlite
def test_a_database_that_cannot_grow_refuses_a_change_until_there_is_room(client, cli):
    def forbid_growth(connection, *_):
        connection.execute("PRAGMA max_page_count=1")

    def create(number):
        return client.post("/collections", data={"name": number, "description": "x" * 2000})

    event.listen(engine(), "checkout", forbid_growth)
    number, refusal = next((n, each) for n in range(500) if (each := create(n)).status_code != 200)
    assert (refusal.status_code, FULL in refusal.text) == (503, True)
    assert client.get("/c/default/sites").status_code == 200
    event.remove(engine(), "checkout", forbid_growth)
    engine().dispose()
    assert create(number).status_code == 200


@pytest.mark.parametrize("megabytes", [0.9, 3])  # held in memory as it arrives, or in a file
def test_an_upload_that_does_not_fit_leaves_nothing(client, installation, megabytes):
    upload = {"files": ("sites.txt", bytes(int(megabytes * 2**20)))}
    with files_limited_to(2**19):
        answer = client.post("/c/default/sites/import", files=upload)
    assert (answer.status_code, FULL in answer.text) == (503, True)
    assert not list(installation.glob("uploads/*"))


def test_a_run_that_does_not_fit_fails_with_the_reason_and_resumes(cli, monkeypatch):
    def fill_the_disk(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("numpy.savez", fill_the_disk)
        assert FULL in cli("train", "--iterations", 2).err
    failed = max(cli("runs", "list", "--json").json, key=lambda row: row["run"])
    assert failed["state"] == "failed"
    assert cli("runs", "resume", failed["run"]).status == 0


@pytest.mark.parametrize("state", ["damaged", "missing"])
def test_a_runs_lost_files_are_named_and_harm_no_other_page(
    client, cli, routes, ours, installation, state
):
    for file in installation.glob(f"collections/*/runs/{ours['run_id']}/*.npz"):
        file.write_bytes(file.read_bytes()[:200]) if state == "damaged" else file.unlink()
    assert f"is {state}" in cli("topics", ours["run_id"]).err
    assert cli("topics", ours["comparison_id"]).status == 0
    for route in routes:
        if route.method == "GET" and route.path.startswith(("/c/", "/take/")):
            answer = route.send(client, ours)
            if answer.status_code >= 500:
                assert f"is {state}" in answer.text, route
                assert re.search("run_id|topics|fragments|catalogue", route.path), route


def test_deleting_a_run_or_a_stocked_collection_frees_its_files(client, ours, installation):
    folder = installation / "collections" / "1"
    client.post(f"/c/default/runs/{ours['comparison_id']}/delete")
    assert not (folder / "runs" / str(ours["comparison_id"])).exists()
    assert (folder / "runs" / str(ours["run_id"])).exists()
    client.post("/c/default/delete", data={"confirmation": f"DEFAULT-TEXT {MARKUP}"})
    assert not folder.exists()
    assert client.get("/c/other/topics").status_code == 200


def test_only_old_leftovers_are_tidied_away(db, installation):
    names = ["uploads/old", "scratch/old", "collections/1/.model.npz.part", "uploads/new"]
    for name in names:
        (installation / name).parent.mkdir(exist_ok=True)
        (installation / name).touch()
    for path in installation.rglob("*"):
        if path.name != "new":
            os.utime(path, (0, 0))
    stored = set(installation.rglob("*.npz"))
    tidy(db)
    assert [name for name in names if (installation / name).exists()] == ["uploads/new"]
    assert set(installation.rglob("*.npz")) == stored
