"""The jobs behind the suggestions, and what people see when those cannot be done."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import requests
from sqlalchemy import event, select

from app.cataloguing import upkeep
from app.cataloguing.suggesting import suggester
from app.db import engine
from app.jobs.models import Job
from app.jobs.queue import cancel
from app.locks import holding
from app.suggest import learning, state
from app.upkeep import keep_up, last_job
from tests.support.upkeep import catch_up
from tests.support.waiting import eventually

HERE = "/c/default/catalogue"


def files_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def test_to_look_at_suggestions_writes_nothing(db, collection, client, api, sites):
    catch_up(db)
    client.post(f"{HERE}/sites/{sites['hives']}/decide", data={"label": "Honey"})
    before, statements = files_in(collection.folder()), []
    event.listen(engine(), "before_cursor_execute", lambda *given: statements.append(given[2]))
    for path in ("", f"/sites/{sites['apiary']}", "/quality", "/bulk", "/source"):
        client.get(HERE + path).raise_for_status()
    assert [one for one in statements if not one.lstrip().startswith("SELECT")] == []
    assert api.get("/api/collections/default/suggestions?from=all").json()["total"] == len(sites)
    assert files_in(collection.folder()) == before


def test_without_a_model_words_serve_and_the_page_says_why(db, client, sites, configure, tmp_path):
    configure(model=tmp_path / "no-model")
    catch_up(db)
    page = client.get(f"{HERE}/sites/{sites['hives']}").text
    assert "by matching words only" in page
    assert "that folder has no" in page
    assert 'data-label="Honey' in page


def test_a_failure_shows_its_cause_and_waits_for_her_word(db, client, sites, monkeypatch):
    def fail(*_):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(learning, "survey", fail)
        catch_up(db)
    catch_up(db)
    page = client.get(HERE).text
    assert ("not enough memory" in page, "data-working" in page) == (True, False)
    client.post(f"{HERE}/try-again")
    catch_up(db)
    assert 'class="suggestion"' in client.get(f"{HERE}/sites/{sites['hives']}").text
    assert sorted(db.scalars(select(Job.kind))) == [upkeep.LEARN, upkeep.READ]


def test_a_cancelled_reading_stays_cancelled(db, collection, client, sites):
    keep_up(db, upkeep.UPKEEP)
    cancel(db, last_job(db, collection, upkeep.READ))
    catch_up(db)
    assert "was cancelled" in client.get(HERE).text


def test_what_is_lost_or_damaged_is_made_again(db, collection, client, sites):
    catch_up(db)
    before = suggester(db, collection).of_site(sites["hives"])
    shutil.rmtree(collection.folder("cache"))
    catch_up(db)
    state.path_of(collection, "survey.npz").write_bytes(b"torn")
    client.get(HERE).raise_for_status()
    catch_up(db)
    assert suggester(db, collection).of_site(sites["hives"]) == before


def test_waiting_requests_hold_up_no_other(collection, sites, token, server):
    def get(path):
        address = f"{server.url}/api/collections/default/{path}"
        return requests.get(address, headers={"Authorization": f"Bearer {token}"}, timeout=120)

    with ThreadPoolExecutor(40) as pool:
        with holding(f"surveying-{collection.id}"):
            state.forget(collection, "survey", "learnt")
            waiting = [pool.submit(get, "suggestions") for _ in range(40)]
            eventually(lambda: all(one.running() for one in waiting))
            assert [get("sites").json()["total"] for _ in range(5)] == [len(sites)] * 5
            assert not any(one.done() for one in waiting)
        assert {one.result().json()["total"] for one in waiting} == {len(sites)}
