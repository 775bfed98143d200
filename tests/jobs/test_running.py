import io
from datetime import timedelta

import pytest
from sqlalchemy import select, update
from sqlalchemy.orm import MANYTOONE

from app.collections.store import (
    all_collections,
    create_collection,
    delete_collection,
    find_collection,
)
from app.db import Base, new_session, now, session
from app.errors import BusyError, ConflictError, InputError
from app.jobs import attempts, recovery
from app.jobs.models import Job
from app.jobs.progress import HandedBackError, Progress
from app.jobs.queue import add_job, start
from app.jobs.running import WORK, run_here
from app.jobs.uploads import store_upload
from app.locks import sign_of_life
from app.upkeep import Upkeep, keep_up


@pytest.fixture
def job(db, collection):
    upload = store_upload([("a.txt", io.BytesIO(b"text"))])
    return start(db, add_job(db, collection, "trial", "Trial", upload))


@pytest.fixture
def run(db, job, monkeypatch):
    def run_function(function):
        monkeypatch.setitem(WORK, "trial", function)
        return run_here(db, job, Progress())

    return run_function


def change(**values):
    with session() as elsewhere:
        elsewhere.execute(update(Job).values(values))


def test_a_failure_is_recorded_and_its_writes_and_upload_go(db, job, run, installation):
    def fail(db, job, progress):
        create_collection(db, "half done")
        raise InputError("Row 3 is wrong.")

    with pytest.raises(InputError):
        run(fail)
    assert (job.state, job.error) == ("failed", "Row 3 is wrong.")
    assert len(all_collections(db)) == 1
    assert not list(installation.glob("uploads/*"))


def test_a_job_is_claimed_once(run):
    run(lambda *_: {})
    with pytest.raises(ConflictError):
        run(lambda *_: {})


def test_a_job_handed_back_waits_until_its_last_attempt_has_ended(job, run):
    with sign_of_life() as lingering:
        change(attempt=lingering)
        with pytest.raises(ConflictError):
            run(lambda *_: {})
    assert run(lambda *_: {"done": True}) == {"done": True}


@pytest.mark.parametrize("commits_itself", [True, False])
def test_a_replaced_attempt_can_write_nothing(db, job, run, installation, commits_itself):
    def carry_on(db, job, progress):
        change(attempt="a later one")
        create_collection(db, "written twice")
        if commits_itself:
            db.commit()
        return {}

    with pytest.raises(HandedBackError):
        run(carry_on)
    assert (job.state, job.attempt) == ("running", "a later one")
    assert len(all_collections(db)) == 1
    assert list(installation.glob("uploads/*"))


@pytest.mark.parametrize("failure", [None, AttributeError, FileNotFoundError, InputError("Gone.")])
def test_a_job_whose_collection_is_deleted_leaves_no_file_or_error(
    collection, run, installation, caplog, failure
):
    def outlive(db, job, progress):
        with session() as elsewhere:
            delete_collection(elsewhere, collection)
        (collection.folder() / "late").touch()
        if failure:
            raise failure
        return {}

    with pytest.raises(HandedBackError):
        run(outlive)
    assert not list(installation.glob("collections/*"))
    assert not caplog.records


def test_upkeep_passes_over_deleted_collections_and_reports_any_other_trouble(db, installation):
    made = {name: create_collection(db, name).id for name in ("a", "b", "c", "d")}
    db.commit()

    def due(db, collection):
        if collection.name == "a":
            with session() as elsewhere:
                for name in "ab":
                    delete_collection(elsewhere, find_collection(elsewhere, name))
            (collection.folder() / "late").touch()
            raise TypeError
        return {"d": "its stamp"}[collection.name]

    with pytest.raises(KeyError, match="c"):
        keep_up(db, [Upkeep("trial", "Trial", "/", due)])
    assert db.scalars(select(Job.collection_id)).all() == [made["d"]]
    assert not list(installation.glob("collections/*/late"))


def test_a_row_is_read_with_the_rows_that_it_cannot_lack():
    """Or one that is deleted between the two statements would be None."""
    required = [
        relation
        for mapper in Base.registry.mappers
        for relation in mapper.relationships
        if relation.direction is MANYTOONE and not any(c.nullable for c in relation.local_columns)
    ]
    assert required
    assert [str(relation) for relation in required if relation.lazy != "joined"] == []


def test_a_silent_job_is_left_alone_while_its_process_lives(job, run):
    def fall_silent(db, job, progress):
        change(heartbeat_at=now() - timedelta(hours=1))
        with session() as elsewhere:
            recovery.recover(elsewhere)
        return {}

    run(fall_silent)
    assert (job.state, job.crashes) == ("finished", 0)


def test_progress_is_written_when_it_moves_and_now_and_then(db, job, monkeypatch):
    change(state="running", attempt="ours")
    progress = Progress()
    report = attempts.reporter(job.id, "ours", progress)

    def after_a_beat():
        change(heartbeat_at=None)
        with new_session() as elsewhere:  # which never commits
            answer = report(elsewhere)
        db.refresh(job)
        return answer, job.heartbeat_at is not None, job.fraction

    progress.update("Reading", 1, 4)
    assert after_a_beat() == (False, True, 0.25)
    change(cancel_requested=True)
    assert after_a_beat() == (True, False, 0.25)
    monkeypatch.setattr(attempts, "LONGEST_SILENCE_SECONDS", 0)
    assert after_a_beat() == (True, True, 0.25)
    change(attempt="a later one")
    assert after_a_beat() == (None, False, 0.25)


def test_another_machine_is_given_up_only_after_its_silence(db, job):
    change(state="running", attempt="theirs", worker="elsewhere:1", heartbeat_at=now())
    recovery.recover(db)
    assert job.state == "running"
    change(heartbeat_at=now() - recovery.SILENCE)
    recovery.recover(db)
    assert job.state == "queued"


def test_a_job_that_keeps_killing_its_worker_fails(db, job):
    for _ in range(recovery.MOST_CRASHES):
        assert job.state == "queued"
        change(state="running", attempt="dead")
        recovery.recover(db)
    assert (job.state, job.error) == ("failed", recovery.KEEPS_CRASHING)


def test_too_many_waiting_jobs_are_refused(db, job, collection, configure):
    configure(queued_jobs_limit=1)
    with pytest.raises(BusyError, match="waiting already"):
        add_job(db, collection, "trial", "Another", {})
