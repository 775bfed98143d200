"""The client of id.loc.gov, against a loopback server that replays recorded answers."""

import pytest

from app.db import session
from app.errors import BusyError, InputError, NotFoundError, UnavailableError
from app.heading_list.removing import remove_headings
from app.headings.loc import requesting
from app.headings.loc.lookup import fetch_record, search_loc
from app.headings.record import HeadingRecord
from app.headings.refreshing import add_from_loc, refresh_all_from_loc, refresh_from_loc
from app.headings.store import add_heading, add_headings, all_headings
from app.jobs.progress import Progress

AUTHORITY_FILES = "http://id.loc.gov/authorities/subjects/sh85009792"


@pytest.fixture
def waits(loc, monkeypatch):
    """The pauses that the client takes, on a clock that only they move."""
    taken = []

    class Clock:
        sleep = staticmethod(taken.append)
        time = monotonic = staticmethod(lambda: 1000 + sum(taken))

    monkeypatch.setattr(requesting, "PAUSE_SECONDS", 3)
    monkeypatch.setattr(requesting, "time", Clock)
    return taken


def test_search_gives_hits_with_their_variants_and_links(loc):
    assert len(search_loc("authority")) == 30
    subdivision, heading = search_loc("Diplomatic history")
    assert subdivision.subdivision
    assert (heading.label, heading.broader) == (
        "International relations--History",
        ["World history"],
    )
    assert search_loc("nothing like it") == []
    path, agent = loc.asked[0]
    assert "collection_LCSHAuthorizedHeadings" in path
    assert agent.startswith("Aboutness/")


def test_a_record_is_fetched_once_unless_it_is_wanted_fresh(loc):
    assert len(fetch_record("sh 85009792").variants) == 5
    assert search_loc(AUTHORITY_FILES + ".html")[0].uri == AUTHORITY_FILES
    assert len(loc.asked) == 1
    fetch_record(AUTHORITY_FILES, fresh=True)
    assert len(loc.asked) == 2


def test_only_an_lc_id_is_asked_for(loc):
    with pytest.raises(NotFoundError, match="no record sh00000000"):
        fetch_record("sh00000000")
    for uri in ("http://example.org/1", f"{AUTHORITY_FILES}/../../other"):
        with pytest.raises(InputError):
            fetch_record(uri)
    assert len(loc.asked) == 1


def test_requests_are_three_seconds_apart(waits):
    for words in ("one", "two", "one", "three"):
        search_loc(words)
    assert waits == [0, 3, 3]


@pytest.mark.parametrize("status", [403, 429, 503])
def test_one_refusal_is_waited_out(loc, waits, status):
    loc.first.append((status, {}, b""))
    assert len(search_loc("authority")) == 30
    assert waits == [0, 6]


def test_refusals_double_the_pause_and_nothing_is_sent_meanwhile(loc, waits):
    loc.first += [(503, {}, b"")] * 2
    with pytest.raises(UnavailableError, match=r"HTTP 503.*12 seconds"):
        search_loc("authority")
    with pytest.raises(BusyError, match="12 seconds"):
        search_loc("authority")
    assert len(loc.asked) == 2


def test_the_services_own_wish_for_a_pause_is_kept(loc, waits):
    loc.first.append((429, {"Retry-After": "120"}, b""))
    with pytest.raises(UnavailableError, match="120 seconds"):
        search_loc("authority")


def test_the_service_may_name_the_date_at_which_to_come_back(loc, waits):
    loc.first.append((429, {"Retry-After": "Fri, 31 Dec 2100 23:59:59 GMT"}, b""))
    with pytest.raises(UnavailableError, match="3,600 seconds"):
        search_loc("authority")


@pytest.mark.parametrize(
    "reply",
    [(200, {}, b"<html>Down for maintenance"), (200, {}, b"[]"), (302, {"Location": "/else"}, b"")],
)
def test_a_strange_answer_is_said_plainly_and_not_cached(loc, reply):
    for ask in (lambda: search_loc("authority"), lambda: fetch_record(AUTHORITY_FILES)):
        loc.first.append(reply)
        with pytest.raises(UnavailableError, match=r"id\.loc\.gov"):
            ask()
        assert ask()
    assert len(loc.asked) == 4


def test_a_service_out_of_reach_is_said_plainly(loc, client, collection):
    loc.shutdown()
    loc.server_close()
    assert "out of reach" in client.get("/c/default/headings/loc?q=authority").text


def test_a_refresh_keeps_the_id_the_description_and_known_neighbours(db, collection, loc):
    stale = HeadingRecord("Old label", AUTHORITY_FILES, description="Mine", broader=["Cataloging"])
    heading = add_heading(db, collection, stale)
    assert refresh_from_loc(db, collection, heading)
    assert (heading.label, heading.description) == (
        "Authority files (Information retrieval)",
        "Mine",
    )
    assert "Cataloging" in heading.broader
    assert not refresh_from_loc(db, collection, heading)


def test_a_heading_added_from_a_search_has_its_neighbours_labels(db, collection, loc):
    hit = next(hit for hit in search_loc("authority") if hit.uri == AUTHORITY_FILES)
    heading = add_from_loc(db, collection, AUTHORITY_FILES, found_by="authority")
    assert heading.broader == hit.broader != []
    assert heading.source_notes
    assert len(loc.asked) == 2


def test_updating_all_goes_on_past_an_unknown_record(db, collection, loc):
    records = [
        HeadingRecord("A", "sh00000000"),
        HeadingRecord("B", AUTHORITY_FILES),
        HeadingRecord("C"),
    ]
    add_headings(db, collection, records)
    report = refresh_all_from_loc(db, collection, Progress())
    assert (report.updated, [skip["item"] for skip in report.skipped]) == (1, ["A"])


def test_a_heading_removed_during_an_update_stays_removed(db, collection, loc):
    heading = add_heading(db, collection, HeadingRecord("B", AUTHORITY_FILES))
    db.commit()

    class RemovedMeanwhile(Progress):
        def update(self, *_):
            with session() as other:
                remove_headings(other, collection, [heading.id])

    refresh_all_from_loc(db, collection, RemovedMeanwhile())
    assert all_headings(db, collection) == []
