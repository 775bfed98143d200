import re

from sqlalchemy import select

from app.study.models import Answer
from app.study.results.report import results
from app.study.taking.answers import stamp_now
from app.study.taking.participants import participants_of, path_of


def stored(db):
    db.expire_all()
    return [(each.picks, each.complete, each.seconds) for each in db.scalars(select(Answer))]


def test_repeats_and_late_arrivals_change_nothing(db, study, link, stranger):
    def save(picks, stamp, seconds):
        reply = {"picks": picks, "stamp": stamp, "seconds": seconds}
        assert stranger.post(f"{link}/1/1", json=reply).json() == {"saved": True}

    save({"A": None}, 1, 3)
    assert stored(db) == [(None, False, 3)]
    assert results(db, study)["answers"] == 0
    save({"A": 60, "B": 40}, 3, 9)
    save({"A": 60, "B": 40}, 3, 9)
    save({"A": 60}, 2, 6)
    assert stored(db) == [({"A": 60, "B": 40}, True, 9)]
    save(None, 0, 12)
    assert stored(db) == [({"A": 60, "B": 40}, True, 12)]
    save({}, stamp_now() + 10**9, 0)
    assert stored(db) == [({}, True, 12)]
    assert db.scalar(select(Answer.stamp)) <= stamp_now()


def test_a_bad_answer_is_refused_with_its_cause(db, link, stranger):
    for reply, cause in [
        ({"picks": dict.fromkeys("ABCD", 10)}, "fourth topic"),
        ({"picks": {"A": 60, "B": 41}}, "101%"),
        ({"picks": {"A": -5}}, "from 1 to 100"),
        ({"picks": {"A": "nan"}}, "from 1 to 100"),
        ({"picks": {"A": [5]}}, "ordinary numbers"),
        ({"draft": {"A": "x" * 30_000}}, "too long"),
        ({"picks": {"E": 5}}, "A to D"),
        ({"picks": {}, "comment": "x" * 2001}, "2,000"),
        ({"picks": {}, "seconds": "nan"}, "zero or more"),
    ]:
        refusal = stranger.post(f"{link}/1/1", json=reply)
        assert (refusal.status_code, cause in refusal.text) == (400, True)
    assert stored(db) == []


def test_a_link_opens_only_what_is_hers_and_open(db, study, link, stranger, client):
    organiser = f"/c/default/studies/{study.id}"
    unconsenting = path_of(participants_of(db, study)[1])
    client.post(f"{organiser}/sittings/2/close")
    for address, status in [
        (link, 200),
        (f"{link}/", 200),
        (f"{link}/1/3?page=99", 200),
        (f"{link}/1/4", 404),
        (f"{link}/1/0", 404),
        (f"{link}/3/1", 404),
        (f"{link}/2/1", 409),
        (f"{link}/1/1?page=x", 400),
        (f"{link}/elsewhere", 404),
        (f"{unconsenting}/1/1", 409),
        ("/take/mistyped", 404),
    ]:
        page = stranger.get(address)
        assert page.status_code == status, address
        for target in re.findall(r'(?:href|action|src)="([^"]*)"', page.text):
            assert target.startswith(("/take/", "/static/", "#")), address
    assert stranger.post(f"{link}/2/1", json={"picks": {}}).status_code == 409
    assert "/sign-in" in str(stranger.get(organiser).url)

    stranger.post(f"{link}/1/1", json={"picks": {}})
    client.post(f"{organiser}/participants/1/revoke")
    assert stranger.get(link).status_code == 404
    client.post(f"{organiser}/participants/1/renew")
    db.expire_all()
    assert "1 of 3 sites answered" in stranger.get(path_of(participants_of(db, study)[0])).text
    assert stranger.get(link).status_code == 404
    client.post(f"{organiser}/participants/1/withdraw")
    assert stored(db) == []


def test_a_draft_opens_only_to_a_preview_which_never_counts(db, make_study, stranger, client):
    study = make_study()
    hers = path_of(participants_of(db, study)[0])
    assert "not opened yet" in stranger.get(hers).text
    stranger.post(f"{hers}/consent", data={"agree": "true"}, follow_redirects=False)
    assert stranger.get(f"{hers}/1/1").status_code == 409
    assert participants_of(db, study)[0].consented_at is None

    preview = client.post(f"/c/default/studies/{study.id}/preview").url.path
    assert f'href="/c/default/studies/{study.id}/design"' in client.get(preview).text
    client.post(f"{preview}/consent", data={"agree": "true"}, follow_redirects=False)
    assert client.post(f"{preview}/2/1", json={"picks": {"A": 50}}).status_code == 200
    assert results(db, study)["answers"] == 0
    assert "0 of 18" in client.get("/c/default/studies").text


def test_a_reader_sees_progress_and_results_but_no_link(db, themed, study, client_as):
    reader, address = client_as("reader", themed), f"/c/default/studies/{study.id}"
    for page in ("", "/design", "/results", "/answers.csv"):
        shown = reader.get(address + page)
        assert shown.status_code == 200
        assert not any(each.secret in shown.text for each in participants_of(db, study))
    for page in ("/links.csv", "/paper", "/participants/1/sheets"):
        assert reader.get(address + page).status_code == 403
    assert reader.post(f"{address}/preview").status_code == 403


def test_the_organiser_is_warned_of_links_that_only_she_can_open(study, client, configure):
    address = f"/c/default/studies/{study.id}"
    assert "only on this computer" in client.get(address).text
    configure(url="https://library.example.org")
    page = client.get(address).text
    assert "only on this computer" not in page
    assert 'value="https://library.example.org/take/' in page


def test_a_page_that_has_missed_a_change_is_told_and_changes_nothing(db, link, stranger):
    def save(writer, serial, seen, **parts):
        reply = {"writer": writer, "serial": serial, "seen": seen} | parts
        return stranger.post(f"{link}/1/1", json=reply).json()

    assert save("laptop", 2, ".0", picks={"A": 60})["saved"]
    assert save("laptop", 1, ".0", picks={"A": 6})["saved"]  # a late arrival
    missed = save("phone", 1, ".0", comment="Hard")["stored"]
    assert (missed["picks"], missed["version"]) == ({"A": 60}, "laptop.2")
    assert save("tablet", 0, "laptop.2", seconds=8)["saved"]  # she only looked
    assert save("phone", 1, "laptop.2", picks={"A": 60}, draft={"A": 600})["saved"]
    assert stored(db) == [({"A": 60}, True, 8)]


def test_a_closed_study_says_so_before_it_asks_for_anything(db, study, link, client, stranger):
    newcomer = path_of(participants_of(db, study)[1])
    client.post(f"/c/default/studies/{study.id}/close")
    page = stranger.get(newcomer).text
    assert "This study is closed" in page
    assert "I agree" not in page
    assert stranger.post(f"{newcomer}/consent", data={"agree": "true"}).status_code == 409
    assert stranger.get(f"{link}/practice").status_code == 409
    client.post(f"/c/default/studies/{study.id}/sittings/1/open")
    assert "I agree" in stranger.get(newcomer).text


def test_preview_and_open_keep_the_wording_but_not_over_a_colleagues(db, make_study, client):
    study = make_study()
    address, shown = f"/c/default/studies/{study.id}", {"shown_consent": study.consent}
    assert "Mine" in client.post(f"{address}/preview", data=shown | {"consent": "Mine"}).text
    assert client.post(f"{address}/open", data=shown | {"consent": "Hers"}).status_code == 409
    assert client.post(f"{address}/open", data={"consent": ""}).status_code == 400
    db.refresh(study)
    assert (study.state, study.consent) == ("draft", "Mine")
    client.post(f"{address}/open", data={"consent": "Final", "shown_consent": "Mine"})
    db.refresh(study)
    assert (study.state, study.consent) == ("open", "Final")
