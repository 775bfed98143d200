import io
import json
import zipfile
from functools import partial

import pytest
from sqlalchemy import func, select

from app.cataloguing.finding_sites import SiteFinder
from app.cataloguing.models import Decision
from app.errors import InputError
from app.files.report import ImportReport
from app.files.sources import Source
from app.headings.store import all_headings
from app.study.design.creating import create_study
from app.study.design.plan import Plan
from app.study.results.report import results
from app.study.store import open_study
from app.study.taking.paper import import_answers
from app.study.taking.participants import participants_of, path_of, record_consent
from app.study.tasks.headings.files import headings_in
from app.study.tasks.headings.taking_over import in_the_catalogue
from tests.support.upkeep import catch_up

ONE = (
    "site,heading\nbees-1,Bees\nbees-1,Honey\nbees-2,Bees\nbees-2,Wasps\nbees-3,Bees\nnowhere,Ants"
)
TWO = "site,heading\nbees-1,BEES.\nbees-1,Bread\nbees-1,Cut off\nbees-2,Bee culture -- History"
MACHINE_MADE = r"""=LDR  00000nam a2200000 a 4500
=245  00$aBees society 1
=650  \0$81\p$aHoney.
=650  \0$aBees.
=883  0\$81\p$aAnother system
"""


@pytest.fixture
def rating(db, themed):
    files = [Source.typed("one.csv", ONE), Source.typed("two.csv", TWO)]
    plan = Plan([], [("a", 2)], task="headings", sources=[], files=files, headings=2, seed=0)
    made = create_study(db, themed, plan)
    open_study(made)
    db.commit()
    return made


@pytest.fixture
def rated(db, rating, tmp_path):
    rows = [
        *("1,bees-1,Bees,right", "1,bees-1,honey,Partly", "1,bees-1,Bread,W"),
        *("2,bees-1,Bees,right", "2,bees-1,Honey,right", "2,bees-1,Bread,wrong"),
        *("1,bees-2,Bees,r", "1,bees-2,Wasps,w", "1,bees-2,Bee culture--History,r"),
        *("1,bees-3,Bees,wrong", "1,bees-1,Beehives; Wax,missing", "2,bees-1,wax,missing"),
        *("2,bees-2,Bees,right", "2,bees-2,Pollen,missing", "2,bees-2,Wasps,fine"),
    ]
    (tmp_path / "paper.csv").write_text("\n".join(["participant,site,heading,rating", *rows]))
    return import_answers(db, rating, [tmp_path / "paper.csv"])


def test_the_pool_has_each_heading_once_and_hides_its_source(db, rating, stranger):
    pools = {item.key: item.content["pool"] for item in rating.conditions[0].items}
    assert list(pools)[-1] == "bees-3"  # which one source has nothing for
    assert {each["label"]: each["sources"] for each in pools["bees-1"]} == {
        "Bees": ["one.csv", "two.csv"],
        "Honey": ["one.csv"],
        "Bread": ["two.csv"],
    }
    assert "one.csv, line 7: There is no site “nowhere”" in rating.sources[0]["notes"][1]
    record_consent(her := participants_of(db, rating)[0])
    db.commit()
    assert not any(".csv" in stranger.get(f"{path_of(her)}/1/{step}").text for step in (1, 2, 3))
    for picks in ({"1": "good"}, {"9": "right"}, {"missing": 4}):
        assert stranger.post(f"{path_of(her)}/1/1", json={"picks": picks}).status_code == 400


def test_precision_and_differences_as_worked_out_on_paper(db, rating, rated):
    assert rated.added == 4
    assert [skip["reason"][:16] for skip in rated.skipped] == [
        "“fine” is not ri",
        "This answer is n",
    ]
    found = results(db, rating)
    one, two = found["rows"][-2:]
    # P1 rated three sites and P2 one. The second source has nothing for the third.
    assert (one["precision"], two["precision"]) == pytest.approx(
        ((1 / 3 + 1) / 2, (3 / 4 + 1 / 2) / 2)
    )
    assert one["lenient_precision"] == pytest.approx((1 / 2 + 1) / 2)
    assert two["pooled_recall"] == pytest.approx((3 / 4 + 1 / 2) / 2)
    assert found["differences"][-1]["precision"] == pytest.approx((1 / 4 - 1 / 2) / 2)
    assert found["agreement"]["same_rating"] == pytest.approx(2 / 3)
    assert [(row["heading"], row["participants"]) for row in found["missing"]] == [
        ("Wax", ["P1", "P2"]),
        ("Beehives", ["P1"]),
        ("Pollen", ["P2"]),
    ]
    assert any("2 of the 3 sites" in each for each in found["findings"]["cautions"])


def test_a_rating_is_a_decision_only_once_a_curator_takes_it_over(
    db, themed, rating, rated, client, client_as
):
    assert db.scalar(select(func.count(Decision.id))) == 0

    def take(who, site, heading, verdict):
        fields = {"site": site, "heading": heading, "verdict": verdict}
        return who.post(f"/c/default/studies/{rating.id}/take-over", data=fields).status_code

    assert take(client_as("reader", themed), "bees-1", "Bees", "accepted") == 403
    wanted = {
        ("bees-1", "Honey"): "accepted",
        ("bees-1", "Bread"): "rejected",
        ("bees-2", "Bee culture--History"): "accepted",
    }
    assert {take(client, *pair, verdict) for pair, verdict in wanted.items()} == {200}
    assert take(client, "bees-1", "Honey", "rejected") == 409
    assert take(client, "bees-1", "Railways", "accepted") == 404
    assert take(client, "bees-2", "Wasps", "rejected") == 409  # it is not in the list
    standing = in_the_catalogue(db, themed, rating)
    assert {pair: each.verdict for pair, each in standing.items() if each.verdict} == wanted


def test_other_systems_files_give_the_same_ranking(db, themed):
    found = [
        {"uri": "http://example.org/1", "label": "Honey", "notation": None, "score": 0.9},
        {"uri": "http://example.org/2", "label": "Bees", "notation": None, "score": 0.4},
    ]
    document = {"document_id": "bees-1", "results": found}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        lines = [f"<{each['uri']}>\t{each['label']}\t{each['score']}" for each in found]
        archive.writestr("texts/bees-1.annif", "\n".join(lines))
        archive.writestr("texts/bees-1.txt", "The text that it read.")
    for source in (
        Source("annif.zip", 1_000, partial(io.BytesIO, packed.getvalue())),
        Source.typed("texts.annif.jsonl", json.dumps(document)),
        Source.typed("batch.json", json.dumps([document])),
        Source.typed("ours.json", json.dumps([{"site": "bees-1", "headings": found}])),
        Source.typed("machine.mrk", MACHINE_MADE),
        Source.typed("a.csv", "Site;Subject;Score\nbees-1;Bees;0,4\nBees society 1;Honey;0,9"),
    ):
        [headings] = headings_in(source, SiteFinder(db, themed), report := ImportReport()).values()
        assert ([each.label for each in headings], report.skipped) == (["Honey", "Bees"], [])
    table = Source.typed("a.csv", "site,heading,score\nbees-1,Bees,high")
    assert not headings_in(table, SiteFinder(db, themed), report)
    assert "must be a number" in report.skipped[0]["reason"]
    for name, text in (("a.json", "{"), ("a.json", "[1]"), ("a.csv", "site,heading\nx,Bees")):
        plan = Plan([], [("a", 1)], task="headings", sources=[], files=[Source.typed(name, text)])
        with pytest.raises(InputError, match=name) as refusal:
            create_study(db, themed, plan)
        assert refusal.value.field == "files"


def test_the_command_pools_our_suggestions_and_any_accepted_headings(cli, themed, tmp_path):
    def sources(*more):
        made = cli("study", "create", "--task", "headings", "--group", "a=2", *more, "--json").json
        return {each["source"]: len(each["sites"]) for each in made["conditions"]}

    assert sources() == {"Our suggestions": 15}
    (tmp_path / "one.csv").write_text(ONE)
    cli("subjects", "import", tmp_path / "one.csv")
    assert sources("--sites", 4) == {"Our suggestions": 4, "Accepted headings": 3}
    with_a_file = sources("--source", "accepted", "--file", tmp_path / "one.csv")
    assert with_a_file == {"Accepted headings": 3, "one.csv": 3}
    assert "not enough data" in cli("study", "results", "latest").out


def test_our_suggestions_are_tested_as_if_nothing_had_been_decided(db, themed, client):
    form = {"task": "headings", "sources": "suggestions", "group": "a", "size": 2, "seed": 0}
    assert "still being worked out" in client.post("/c/default/studies", data=form).text
    catch_up(db)
    plan = Plan([], [("a", 2)], sites=1, task="headings", headings=10, seed=0)
    study = create_study(db, themed, plan)
    db.commit()
    [item] = study.conditions[0].items
    listed = {heading.label for heading in all_headings(db, themed)}
    outside = next(each["label"] for each in item.content["pool"] if each["label"] not in listed)

    def take(verdict):
        fields = {"site": item.key, "heading": outside, "verdict": verdict}
        return client.post(f"/c/default/studies/{study.id}/take-over", data=fields).status_code

    assert (take("rejected"), take("accepted")) == (200, 409)
    assert len(all_headings(db, themed)) == len(listed)
    assert db.scalar(select(Decision.origin)) == "suggested"
    [again] = create_study(db, themed, plan).conditions[0].items
    assert outside in [each["label"] for each in again.content["pool"]]
