import pytest
from sqlalchemy import text

from app.errors import ConflictError
from app.runs import finished
from app.runs.launching import plan_run, plan_update
from app.runs.store import all_runs, delete_run
from tests.support.themes import train


def test_deleting_a_run_frees_its_files(cli, db, run, themed):
    folder = run.folder
    assert list(folder.iterdir())

    assert cli("runs", "delete", run.id, "--yes").status == 0

    assert not folder.exists()
    assert all_runs(db, themed) == []


def test_a_run_that_something_points_at_is_kept_whole(db, run):
    db.execute(text("CREATE TABLE users_of_runs (run_id INTEGER REFERENCES runs (id))"))
    db.execute(text("INSERT INTO users_of_runs VALUES (:id)"), {"id": run.id})
    db.commit()

    with pytest.raises(ConflictError, match=f"A study uses run {run.id}"):
        delete_run(db, run)

    assert (run.folder / finished.MODEL_FILE).exists()


def test_a_run_is_kept_while_it_or_its_update_has_yet_to_finish(db, run):
    update, _ = plan_update(db, run)

    with pytest.raises(ConflictError, match="Cancel it"):
        delete_run(db, update)
    with pytest.raises(ConflictError, match=f"Run {update.id} continues"):
        delete_run(db, run)


@pytest.mark.parametrize("name", ["model.npz", "snapshot.npz"])
@pytest.mark.parametrize("fault", ["damaged", "missing"])
def test_a_lost_file_gives_a_clear_message_and_harms_nothing_else(
    cli, client, db, themed, name, fault
):
    sound, run = train(db, themed, iterations=2), train(db, themed, iterations=2)
    path = run.folder / name
    if fault == "missing":
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[:500])

    assert f"{name} is {fault}" in cli("topics", run.id).err
    assert f"{name} is {fault}" in client.get("/c/default/topics").text
    assert "Delete" in client.get(f"/c/default/runs/{run.id}").text
    assert client.get(f"/c/default/runs/{sound.id}/topics").status_code == 200
    assert client.post(f"/c/default/runs/{run.id}/delete").status_code == 200


def test_a_run_is_queued_from_the_moment_it_is_planned(db, themed):
    run, job = plan_run(db, themed)

    assert (run.state, run.job, run.job_id) == ("queued", job, job.id)
