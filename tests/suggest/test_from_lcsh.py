"""Suggestions for someone who has brought sites and nothing else."""

import csv
import gzip
import json
import re
from collections import defaultdict

from sqlalchemy import select

from app.cataloguing.models import Decision
from app.cataloguing.suggesting import suggester
from app.headings.record import HeadingRecord
from app.headings.store import add_heading, all_headings
from app.suggest.evaluation import marks
from app.suggest.scope import Scope
from tests.support.upkeep import catch_up

HERE = "/c/default/catalogue"
LCSH = "http://id.loc.gov/authorities/subjects/"


def labels(db, collection, site_id, scope=None):
    return [one.heading.label for one in suggester(db, collection, scope).of_site(site_id)]


def test_the_command_needs_no_list_and_no_run(cli, sites):
    found = {site["site"]: site for site in cli("suggest", "--json").json}
    [right] = [
        one for one in found["executions"]["headings"][:5] if one["label"] == "Capital punishment"
    ]
    assert (right["uri"].startswith(LCSH), right["in_collection"]) == (True, False)
    assert (found["nothing"]["headings"], found["nothing"]["too_little_evidence"]) == ([], True)
    assert "Honeybee" in [one["label"] for one in found["hives"]["headings"][:5]]
    assert "no headings to suggest" in cli("suggest", "--from", "collection").err


def test_only_accepting_a_heading_puts_it_on_the_list(db, collection, client, sites):
    catch_up(db)
    desk = f"{HERE}/sites/{sites['executions']}"
    first, second, *_ = re.findall(
        r'data-uri="([^"]+)" data-label="([^"]+)"', client.get(desk).text
    )
    client.post(f"{desk}/decide", data={"uri": first[0], "label": first[1]})
    rejection = {"uri": second[0], "label": second[1], "verdict": "rejected"}
    assert second[1] in client.post(f"{desk}/decide", data=rejection).text
    assert [(one.uri, one.label) for one in all_headings(db, collection)] == [first]
    assert second[1] not in labels(db, collection, sites["executions"])
    assert '<span class="tag new">' in client.get(desk).text

    # It joins the list by way of another site, and stays rejected on this one.
    client.post(f"{HERE}/sites/{sites['hives']}/decide", data={"uri": second[0]})
    assert second[1] not in labels(db, collection, sites["executions"])
    listed = {one.id for one in all_headings(db, collection)}
    assert set(db.scalars(select(Decision.heading_id))) == listed


def test_a_word_in_another_sense_is_no_evidence(db, collection, sites):
    for label in ("Apartheid", "Refugee children", "Taxation"):
        add_heading(
            db,
            collection,
            HeadingRecord(label, variants=["Separate development"] * (label == "Apartheid")),
        )
    catch_up(db)
    known = suggester(db, collection, Scope.COLLECTION)
    shares = {one.heading.label: one.share for one in known.of_site(sites["children"])}
    assert shares.pop("Refugee children") == 1
    assert not any(shares.values())
    assert known.of_site(sites["nothing"]) == []


def test_unchecked_records_have_real_ids_and_no_guess(db, collection, cli, sites, tmp_path):
    cli("export", "marc", "--out", tmp_path / "out.mrk", "--unchecked", 3)
    assert f"$aHoneybee.$0{LCSH}sh" in (tmp_path / "out.mrk").read_text()
    assert not all_headings(db, collection)
    add_heading(db, collection, HeadingRecord("Taxation"))
    db.commit()
    written = cli("export", "marc", "--out", tmp_path / "b.mrk", "--unchecked", 3, "--json")
    assert "nothing to export" in written.err


def test_she_can_keep_to_her_list_or_choose_another_vocabulary(
    db, collection, client, cli, sites, tmp_path
):
    add_heading(db, collection, HeadingRecord("Honey"))
    db.commit()
    client.post(f"{HERE}/source", data={"vocabulary": ""}).raise_for_status()
    catch_up(db)
    assert labels(db, collection, sites["hives"]) == ["Honey"]

    terms = [{"label": one, "uri": f"http://example.org/{one}"} for one in ("Apiculture", "Tax")]
    (tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, terms)))
    assert cli("authority", "load", tmp_path / "own.jsonl", "--json").json["added"] == 2
    assert client.post(f"{HERE}/source", data={"vocabulary": "mesh"}).status_code == 400
    client.post(f"{HERE}/source", data={"vocabulary": "example.org"}).raise_for_status()
    catch_up(db)
    assert set(labels(db, collection, sites["hives"])) == {"Honey", "Apiculture"}


def test_a_loaded_record_wins_over_the_built_in_one(db, collection, cli, sites, tmp_path):
    catch_up(db)
    first = suggester(db, collection).of_site(sites["executions"])[0].heading
    (tmp_path / "new.jsonl").write_text(json.dumps({"label": "Death penalty", "uri": first.uri}))
    cli("authority", "load", tmp_path / "new.jsonl")
    assert labels(db, collection, sites["executions"])[0] == "Death penalty"


def test_real_sites_keep_a_floor(cli, shared, tmp_path):
    """The catalogued quarter of `websites`, with nothing imported but its pages."""
    right = defaultdict(set)
    with (shared / "data/websites/catalogued.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            right[row["site"]].add(row["heading"])
    with gzip.open(shared / "data/websites/pages.jsonl.gz") as lines:
        pages = [line for line in lines if json.loads(line)["site"] in right]
    (tmp_path / "pages.jsonl").write_bytes(b"".join(pages))
    cli("sites", "import", tmp_path / "pages.jsonl")
    found = cli("suggest", "--from", "all", "--json").json
    hits = [[one["label"] in right[site["site"]] for one in site["headings"]] for site in found]
    assert marks(hits, [len(right[site["site"]]) for site in found]).ndcg > 0.32
