"""The desk's routes: subject strings, places, and two curators at once."""

import json

import pytest

from app.accounts.people import create_user
from app.cataloguing import team
from app.cataloguing.places_and_names import Gazette
from app.subjects.established import lcsh_record
from app.subjects.strings import Subdivision

DESK = "/c/default/catalogue"
SCRIPTED = {"X-Requested-With": "fetch"}


@pytest.fixture
def post(client, catalogue):
    def send(action, key="bees-1", **values):
        address = f"{DESK}/sites/{catalogue.site(key).id}/{action}"
        return client.post(address, data=values, headers=SCRIPTED)

    return send


def test_a_typed_string_is_credited_to_its_main_heading(post, catalogue):
    post("decide", label="Bees")
    page = post("decide", label="bees--Detroit (Mich.)").text
    assert "<b>$z</b>&nbsp;<bdi>Michigan</bdi> <b>$z</b>&nbsp;<bdi>Detroit.</bdi>" in page
    post("decide", label="Torture--Turkey")
    post("decide", label="Torture--Syria")
    assert catalogue.decided("bees-1") == ["Bees", "Torture"]
    assert catalogue.strings("bees-1") == [
        "Bees--Michigan--Detroit",
        "Torture--Turkey",
        "Torture--Syria",
    ]


def test_a_field_is_changed_once_and_not_behind_a_colleague(post, catalogue):
    bees, peru = catalogue.heading("Bees").id, json.dumps([["z", "Peru", True]])
    catalogue.decide("bees-1", "Bees")
    for _ in range(2):  # as after a reload
        assert post("field", heading_id=bees, field="Bees", chain=peru).status_code == 200
    assert post("field", heading_id=bees, field="Bees", chain="[]").status_code == 409
    assert post("field", heading_id=bees, field="Bees--Peru", chain="[[1]]").status_code == 400
    assert catalogue.strings("bees-1") == ["Bees--Peru"]
    post("field", heading_id=bees, field="Bees--Peru")
    assert catalogue.strings("bees-1") == []


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ("Blogs", "655 #7"),
        ("Detroit", "651 #0"),
        ("Amnesty Internat", "610 20"),
        ("Chomsky, N", "600 10"),
    ],
)
def test_the_box_finds_genres_places_and_names(client, post, typed, field):
    hits = client.get(f"{DESK}/search.json", params={"q": typed}).json()
    hit = next(one for one in hits if f"({field[:3]})" in one.get("detail", ""))
    assert field in post("decide", label=hit["label"], uri=hit["uri"] or "").text


def test_her_places_and_subdivisions_are_learnt(db, client, catalogue):
    site, bees = catalogue.site("bees-2"), catalogue.heading("Bees")
    chain = (Subdivision("z", "Peru"), Subdivision("v", "Exhibitions"))
    catalogue.decide("bees-1", "Bees", subdivisions=[chain])
    answer = client.get(f"{DESK}/sites/{site.id}/subdivisions.json?heading_id={bees.id}").json()
    assert [one["text"] for one in answer["offers"][:2]] == ["Peru", "Exhibitions"]
    site.title = "Beekeepers of Chile"
    assert [one.label for one in Gazette(db, catalogue.collection).places(site)] == [
        "Chile",
        "Peru",
    ]


def test_each_curator_gets_her_own_site(db, client, post, catalogue):
    ben, here = create_user(db, "Ben"), catalogue.collection
    first, second, third = (catalogue.site(f"astronomy-{number}").id for number in (1, 2, 3))
    catalogue.suggestions()
    assert team.hold(db, here, first, ben)
    db.commit()
    assert client.get(f"{DESK}?order=title").url.path == f"{DESK}/sites/{second}"
    assert post("hold", "astronomy-1").json() == {"held": False}
    assert "Ben has this site open" in client.get(f"{DESK}/sites/{first}").text
    assert post("next", "astronomy-2").json()["location"] == f"{DESK}/sites/{third}"
    assert not team.hold(db, here, third, ben)


def test_a_clash_is_shown_until_someone_takes_a_side(db, client, post, catalogue):
    here, site, bees = catalogue.collection, catalogue.site("bees-1"), catalogue.heading("Bees").id
    post("decide", label="Bees--Peru")
    catalogue.decide("bees-1", "Bees", "rejected", author="Ben")
    page = client.get(f"{DESK}/sites/{site.id}").text
    assert "Ben rejected “Bees”, where you had accepted “Bees--Peru”." in page
    elsewhere = client.get(f"{DESK}/sites/{catalogue.site('bees-2').id}").text
    assert "changed your decision on" in elsewhere
    assert "Bees society 1" in client.get(f"{DESK}/sites?show=clashes").text

    [clash] = team.clashes_on(db, here, site)
    post("clash", heading_id=bees, decision=clash.overruled.id)
    assert catalogue.strings("bees-1") == ["Bees--Peru"]
    [clash] = team.clashes_on(db, here, site)
    team.side_with(db, here, site, clash.heading, clash.decision.id, "Ben")
    assert team.clashes_on(db, here, site) == []


def test_a_reader_goes_from_site_to_site(client, catalogue):
    first, second = (catalogue.site(f"astronomy-{number}").id for number in (1, 2))
    assert client.get(f"{DESK}/sites/{first}/next").url.path == f"{DESK}/sites/{second}"


def test_a_rejection_from_outside_the_list_stands_against_an_import(post, cli, catalogue, tmp_path):
    post("decide", uri=lcsh_record("Torture").uri, label="Torture", verdict="rejected")
    (table := tmp_path / "subjects.csv").write_text("site,heading\nbees-1,Torture--Turkey\n")
    [skipped] = cli("subjects", "import", table, "--add-headings", "--json").json["skipped"]
    assert "rejected “Torture”" in skipped["reason"]
    assert catalogue.decided("bees-1", "rejected") == ["Torture"]
