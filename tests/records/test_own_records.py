"""A record that a site came with."""

from datetime import date

import pytest

from app.cataloguing import decisions
from app.cataloguing.decisions import Provenance
from app.cataloguing.marc.fields import displayed

APPLY = ["--apply-decisions"]
SUGGESTED = Provenance("suggested", "aboutness 1.0, run 1", date(2026, 12, 25), 0.875)
LCSH = "http://id.loc.gov/authorities/subjects/sh00000000"


@pytest.fixture
def revised(library):
    """She has rejected one subject of four, and put the last of the others first."""
    library.own_record(
        r"=650  \0$aBees$xHistory.",
        r"=650  \0$6880-01$81\p$aWasps$zPeru.",
        r"=650  \0$aUndecided.",
        r"=650  \0$aHoney.",
        r"=880  \0$6650-01$aОсы",
        r"=883  1\$81\p$aanother program",
    )
    library.decide("own", "Bees", "x History")
    library.decide("own", "Honey")
    library.decide("own", "Wasps", verdict="rejected")
    site, honey = library.site("own"), library.heading("Honey")
    decisions.move(library.db, library.collection, site, honey, -1, "ana")
    library.db.commit()
    return library


def test_her_order_and_rejections_are_applied(revised):
    assert revised.fields("650", "880", "883", options=APPLY) == [
        "650 #0 $a Honey.",
        "650 #0 $a Undecided.",
        "650 #0 $a Bees $x History.",
    ]
    header, row = revised.table("marc")
    assert row[header.index("dc.subject")] == "Honey||Undecided||Bees--History"


def test_without_the_option_it_is_only_added_to_and_she_is_warned(revised):
    assert revised.fields() == list(map(displayed, revised.site("own").marc_record().fields))
    assert "rejected stay in the sites’ own records: 1." in revised.told["warnings"][0]


def test_what_will_change_is_shown_first(revised, cli, client):
    revised.decide("own", "Bread")
    changes = [(row["change"], row["field"]) for row in cli("export", "changes", "--json").json]
    assert ("removed", "650 #0 $6 880-01 $8 1\\p $a Wasps $z Peru.") in changes
    assert ("added", "650 #0 $a Bread.") in changes
    assert [change for change, _ in changes].count("removed") == 3
    assert "moved" in dict(changes)
    assert "See what will change" in client.get("/c/default/catalogue/export").text
    page = client.get("/c/default/catalogue/export/changes?apply_decisions=true").text
    assert page.count(">Removed<") == 3


def test_a_record_whose_only_change_is_a_removal_is_exported(library):
    library.own_record(r"=650  \0$aWasps.", r"=650  \7$aWasps.$2fast")
    library.decide("own", "Wasps", verdict="rejected")
    assert library.fields("650", options=APPLY) == ["650 #7 $a Wasps. $2 fast"]


def test_a_string_that_she_took_off_goes_but_one_that_she_never_touched_stays(library):
    library.own_record(r"=650  \0$aBees$zPeru.", r"=650  \0$aBees$xDiseases.")
    library.decide("own", "Bees")
    library.decide("own", "Bees", "z Peru")
    library.decide("own", "Bees", "z Chile")
    assert library.fields("043", "650", options=APPLY) == [
        "043 ## $a s-cl---",
        "650 #0 $a Bees $x Diseases.",
        "650 #0 $a Bees $z Chile.",
    ]


@pytest.mark.parametrize(
    ("own", "is_present"),
    [
        (r"=650  \0$abees", True),
        (r"=650  \0$aBees$xHistory.", True),
        (r"=650  \0$aApis.", True),
        (rf"=650  \4$aBienen.$0{LCSH}", True),
        (r"=650  \7$aBees.$2fast", False),
        (r"=650  \2$aBees.", False),
        (r"=650  \4$aBees.", False),
        (r"=655  \0$aBees.", False),
    ],
)
def test_a_subject_is_present_only_if_its_thesaurus_or_uri_agrees(library, own, is_present):
    library.own_record(own)
    library.decide("own", "Bees", uri=LCSH, variants=["Apis"])
    assert (f"650 #0 $a Bees. $0 {LCSH}" not in library.fields("650")) == is_present


def test_additions_find_their_places_and_renew_the_date(library):
    library.own_record(
        r"=650  \0$81\p$aBees$xHistory.",
        r"=655  \0$aWeb sites.",
        r"=590  \\$aOut of order",
        r"=920  40$uhttp://own.example/",
    )
    library.decide("own", "Bread", provenance=SUGGESTED)
    library.decide("own", "Bees", provenance=SUGGESTED)
    library.decide("own", "Railways")
    library.edit("own", creator="Valley Bee Club", title="Our own")
    library.defaults(wayback="https://web.archive.org/web/", rights="Not for her own records")
    assert library.fields()[2:] == [
        "245 00 $a Our own.",
        "650 #0 $8 2\\p $a Bread.",
        "650 #0 $8 1\\p $a Bees $x History.",
        "650 #0 $a Railways.",
        "655 #0 $a Web sites.",
        "710 2# $a Valley Bee Club, $e creator.",
        "856 41 $u https://web.archive.org/web/*/http://own.example/ $z Archived site",
        "883 1# $8 2\\p $a aboutness 1.0, run 1 $c 0.88 $d 20261225",
        "590 ## $a Out of order",
        "920 40 $u http://own.example/",
    ]
    [record] = library.records()
    assert (record["005"].data > "2025", str(record.leader)[5:8]) == (True, "cai")


def test_the_desk_shows_them_and_one_can_be_struck_out(library, client):
    library.own_record(r"=650  \0$aBees$xHistory.", r"=650  \7$aBees.$2fast")
    library.defaults(wayback="https://web.archive.org/web/")
    desk = f"/c/default/catalogue/sites/{library.site('own').id}"
    page = client.get(desk).text
    assert "Bees--History" in page
    assert 'href="https://web.archive.org/web/*/http://own.example/"' in page
    client.post(f"{desk}/own-subjects", data={"key": "650 fast bees"})
    assert "To be removed" in client.get(desk).text
    assert library.fields("650", options=APPLY) == ["650 #0 $a Bees $x History."]
    client.post(f"{desk}/own-subjects", data={"key": "650 fast bees", "struck": "false"})
    assert len(library.fields("650", options=[*APPLY, "--every-site"])) == 2


def test_one_of_them_can_be_accepted_and_so_put_in_order(library, client):
    library.own_record(r"=650  \0$aBees$xHistory.", r"=650  \0$aHoney$zPeru.")
    desk = f"/c/default/catalogue/sites/{library.site('own').id}"
    for key in ("650 lcsh honey--peru", "650 lcsh bees--history"):
        client.post(f"{desk}/own-subjects/accept", data={"key": key})
    assert library.fields("650", options=APPLY) == [
        "650 #0 $a Honey $z Peru.",
        "650 #0 $a Bees $x History.",
    ]


def test_importing_a_record_that_was_only_added_to_leaves_her_rejection(revised, cli):
    cli("subjects", "import", revised.export("marc", "mrc"))
    assert not any("Wasps" in field for field in revised.fields("650", options=APPLY))


def test_a_link_to_the_archived_copy_is_not_added_twice(library):
    library.own_record("=856  41$uhttp://wayback.archive-it.org/7/http://own.example")
    library.defaults(wayback="https://wayback.archive-it.org/7/")
    assert len(library.fields("856", options=["--every-site"])) == 1
