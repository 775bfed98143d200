"""The shapes asserted here are those that the schemas of version 0.2 require."""

import html
import json
import re

import pandas
import pytest
from reconciler import reconcile

from app.accounts.people import find_user
from app.accounts.roles import NO_ROLE, set_role
from app.accounts.tokens import create_token
from app.errors import InputError
from app.headings.record import HeadingRecord
from app.headings.store import add_headings
from app.settings import settings
from app.vocabulary.builtin import LCSH_URI, main_headings

OWN, LCSH = "/reconcile/default/headings", "/reconcile/default/lcsh"
REFINE = "http://127.0.0.1:3333"


@pytest.fixture
def listed(db, collection):
    records = [
        HeadingRecord("Prisons", "http://example.org/1", variants=["Gaols"], notes=["<b>Jails"]),
        HeadingRecord("Prison reform"),
        HeadingRecord("Mercury (Planet)", variants=["Mercury"]),
        HeadingRecord("Quicksilver", variants=["Mercury"]),
    ]
    add_headings(db, collection, records)
    db.commit()


def results(client, address, *texts, **more):
    queries = {f"q{at}": {"query": text} | more for at, text in enumerate(texts)}
    answer = client.post(address, data={"queries": json.dumps(queries)}).json()
    assert answer == client.get(address, params={"queries": json.dumps(queries)}).json()
    assert list(answer) == list(queries)
    for one in (one for each in answer.values() for one in each["result"]):
        assert [type(one[key]) for key in ("id", "name", "match")] == [str, str, bool]
        assert 0 < one["score"] <= 100
        assert one["type"][0].keys() == {"id", "name"}
    return [[(one["name"], one["match"]) for one in each["result"]] for each in answer.values()]


def test_only_a_name_that_one_heading_has_is_a_match(api, listed):
    texts = "prisons.", "Gaols", "http://example.org/1", "Prisonns", "Prisons--Chad", "Zebras", ""
    sure, unsure = [("Prisons", True)], [("Prisons", False)]
    assert results(api, OWN, *texts) == [sure, sure, sure, unsure, unsure, [], []]
    [twins] = results(api, OWN, "Mercury", type="any", properties=[{"pid": "p", "v": 1}])
    assert sorted(twins) == [("Mercury (Planet)", False), ("Quicksilver", False)]
    assert results(api, OWN, "pris", limit=1) == [unsure]
    assert results(api, LCSH, "human rights")[0][0] == ("Human rights", True)


def test_the_manifests_addresses_work_with_a_readers_key(
    db, collection, listed, client_as, stranger
):
    page = client_as("reader", collection).get("/c/default/search/openrefine").text
    own, lcsh = map(html.unescape, re.findall(r'readonly value="(.*?)"', page))
    for address, label in ((own, "Prisons"), (lcsh, "Prison reformers")):
        manifest = stranger.get(address).json()
        assert manifest["versions"] == ["0.2"]
        assert all(manifest[key] for key in ("name", "identifierSpace", "schemaSpace"))
        assert manifest["view"]["url"] == manifest["identifierSpace"] + "{{id}}"
        suggest = manifest["suggest"]["entity"]
        asking = f"{suggest['service_url']}{suggest['service_path']}&prefix={label[:-1]}"
        found = stranger.get(asking).json()["result"]
        assert stranger.get(f"{asking}&cursor=1").json()["result"][: len(found) - 1] == found[1:]
        [heading_id] = [one["id"] for one in found if one["name"] == label]
        preview = stranger.get(manifest["preview"]["url"].replace("{{id}}", heading_id)).text
        assert f"<h1>{label}</h1>" in preview
        assert "<b>" not in preview
    assert LCSH_URI + heading_id == main_headings().uri(main_headings().labels.index(label))
    key = own.partition("=")[2]
    assert stranger.get("/api/collections", headers={"Authorization": f"Bearer {key}"}).is_error
    assert stranger.get(own[:-1]).status_code == stranger.get(OWN).status_code == 401
    set_role(db, find_user(db, "reader of default"), collection, NO_ROLE)
    db.commit()
    assert stranger.get(own).status_code == 401


def test_a_bad_batch_is_refused_with_its_cause(api, listed):
    for queries, status, cause in [
        ("", 400, "Invalid JSON"),
        ("[" * 50_000, 400, "Invalid JSON"),
        ('{"q0": {"query": "a", "limit": 0}}', 400, "queries.q0.limit"),
        (json.dumps({at: {"query": "a"} for at in range(51)}), 413, "at most 50"),
    ]:
        answer = api.post(OWN, data={"queries": queries})
        assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)
    assert results(api, OWN, "a\0b", "x" * 600) == [[], []]
    assert api.get(f"{OWN}/preview?id=99").status_code == 404


def test_a_real_client_matches_a_column(listed, token, server):
    address = server.url.replace("//", f"//me:{token}@") + OWN
    found = reconcile(pandas.Series(["gaols", "Prison reform."]), reconciliation_endpoint=address)
    assert list(zip(found["name"], found["match"], strict=True)) == [
        ("Prisons", True),
        ("Prison reform", True),
    ]


def test_only_named_origins_may_call_and_only_where_no_cookie_counts(api, listed, configure):
    def allowed(path, origin=REFINE):
        return api.get(path, headers={"Origin": origin}).headers.get("Access-Control-Allow-Origin")

    def framers(path):
        return api.get(path).headers["Content-Security-Policy"].rpartition("frame-ancestors ")[2]

    assert (allowed(OWN), framers(f"{OWN}/preview?id=1")) == (None, "'none'")
    configure(allowed_origins=REFINE)
    assert allowed(OWN) == allowed("/v1/projects") == allowed("/v1/projects/none") == REFINE
    assert allowed(OWN, "http://localhost:9") is allowed("/api/collections") is allowed("/") is None
    assert (framers(f"{OWN}/preview?id=1"), framers("/sign-in")) == (REFINE, "'none'")
    asking = {"Access-Control-Request-Method": "POST", "Origin": REFINE}
    asking["Access-Control-Request-Headers"] = "authorization, content-type"
    preflight = api.options("/v1/projects/default/suggest", headers=asking)
    assert preflight.status_code == 200
    assert "Access-Control-Allow-Credentials" not in preflight.headers
    configure(allowed_origins="*")
    with pytest.raises(InputError, match="ABOUTNESS_ALLOWED_ORIGINS"):
        settings()


def test_a_reader_may_post_what_only_computes(db, themed, run, client_as):
    reader = client_as("reader", themed)
    token = create_token(db, find_user(db, "reader of default"), "tests")
    db.commit()
    reader.headers["Authorization"] = f"Bearer {token}"
    text, own = {"text": "Honey and wax from the hive."}, "/api/collections/default"
    assert reader.post(f"{own}/runs/latest/infer", json=text).json()["items"]
    assert reader.post(f"{own}/suggest", json=text).json()["items"][0]["label"] == "Bees"
    assert reader.post(f"/c/default/runs/{run.id}/try", data=text).status_code == 200
    assert reader.post(f"{own}/runs", json={}).status_code == 403
