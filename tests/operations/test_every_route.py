"""Walks every route that the application has. A route is closed unless it is listed here."""

import re
from html.parser import HTMLParser

import pytest
from sqlalchemy import select

from app.accounts.people import find_user
from app.accounts.tokens import create_token
from app.collections.store import find_collection, touch
from app.http.access import SIGN_IN_COOKIE
from app.http.csrf import token_for
from app.schema import all_tables
from tests.support.library import MARKUP

PUBLIC = {
    "GET /healthz",
    "MOUNT /static/{path}",
    "MOUNT /static/fonts/{path}",
    "GET /api",
    "GET /api/openapi.json",
    "GET /sign-in",
    "POST /sign-in",
    "POST /sign-out",
    "GET /v1/",
    "GET /v1/projects",  # these two list only what the asker may see
    "GET /v1/vocabs",
}
OPENED_BY_A_LINK = ("/welcome/{secret}", "/join/{secret}", "/take/{secret}")
FOR_ANYONE_SIGNED_IN = {
    "GET /",
    "GET /account",
    "POST /account/password",
    "POST /account/tokens",
    "GET /api/collections",
    "POST /v1/detect-language",
}
POSTS_THAT_ONLY_READ = {
    "POST /c/{collection}/runs/{run_id}/try",
    "POST /api/collections/{collection}/runs/{run}/infer",
    "POST /api/collections/{collection}/suggest",
    "POST /api/collections/{collection}/runs/{run}/suggest",
    "POST /reconcile/{collection}/{vocabulary}",
    "POST /v1/projects/{project_id}/suggest",
    "POST /v1/projects/{project_id}/suggest-batch",
}
REFUSED = (401, 403, 404)


@pytest.fixture
def closed(routes):
    assert set(map(str, routes)) >= PUBLIC | FOR_ANYONE_SIGNED_IN | POSTS_THAT_ONLY_READ
    return [route for route in routes if str(route) not in PUBLIC]


@pytest.fixture
def person(db, client_as):
    """Someone with one role, who sends both her cookie and her API token."""

    def sign_in(role, slug):
        collection = find_collection(db, slug)
        client = client_as(role, collection)
        token = create_token(db, find_user(db, f"{role} of {collection.name}"), "tests")
        db.commit()
        client.headers["Authorization"] = f"Bearer {token}"
        return client

    return sign_in


@pytest.fixture
def keeper(client, token):
    client.headers["Authorization"] = f"Bearer {token}"
    return client


def everything_stored(db):
    tables = all_tables().tables.items()
    return {name: sorted(map(str, db.execute(select(table)))) for name, table in tables}


def is_refusal(answer):
    return answer.status_code in REFUSED or "/sign-in" in answer.headers.get("Location", "")


def let_in(routes, client, known):
    return [str(route) for route in routes if not is_refusal(route.send(client, known))]


def belongs_to_a_collection(route):
    return bool({"collection", "job_id", "project_id"} & set(route.parameters))


def last_if_it_removes(route):
    ends = "delete|remove|withdraw|revoke|renew|merge|empty|sign-out|password|close|administrator"
    return (
        bool(re.search(ends, str(route), re.IGNORECASE)),
        "delete" in route.path,
        -len(route.path),
    )


def test_the_samples_reach_every_page(closed, keeper, ours):
    """Otherwise a "not found" in the tests below would prove nothing."""
    pages = [route for route in closed if route.method == "GET"]
    assert let_in(pages, keeper, ours) == [
        str(route) for route in pages if not route.path.startswith(("/welcome/", "/join/"))
    ]


def test_looking_stores_nothing(db, closed, keeper, ours):
    pages = [route for route in closed if route.method == "GET" and "/take/" not in route.path]
    touch(db, find_collection(db, "default"), "words")  # so that there is work to be started
    db.commit()
    let_in(pages[:1], keeper, ours)  # which notes that she has signed in
    before = everything_stored(db)
    let_in(pages, keeper, ours)
    after = everything_stored(db)
    assert [table for table in before if before[table] != after[table]] == []


def test_a_stranger_gets_nowhere(db, closed, stranger, ours):
    before = everything_stored(db)
    assert let_in(closed, stranger, ours | {"secret": "guess"}) == []
    assert everything_stored(db) == before


def test_a_public_page_names_no_closed_collection(routes, stranger, person, ours):
    public = [route for route in routes if route.method == "GET" and str(route) in PUBLIC]
    for client in (stranger, person("curator", "other")):
        for route in public:
            assert not re.search('DEFAULT-TEXT|_id":"default', route.send(client, ours).text), route


def test_a_participants_link_opens_only_her_study(closed, stranger, ours):
    assert stranger.get(f"/take/{ours['secret']}").status_code == 200
    stranger.cookies[SIGN_IN_COOKIE] = ours["secret"]
    stranger.headers["X-CSRF-Token"] = token_for(ours["secret"])
    stranger.headers["Authorization"] = f"Bearer {ours['secret']}"
    assert let_in([each for each in closed if "/take/" not in each.path], stranger, ours) == []


def test_a_reader_changes_nothing_and_sees_no_private_link(db, closed, person, ours):
    reader = person("reader", "default")
    before = everything_stored(db)
    for route in closed:
        if str(route) in FOR_ANYONE_SIGNED_IN or route.path.startswith(OPENED_BY_A_LINK):
            continue
        answer = route.send(reader, ours)
        reads = route.method == "GET" or str(route) in POSTS_THAT_ONLY_READ
        assert is_refusal(answer) or (reads and belongs_to_a_collection(route)), route
        assert ours["secret"] not in answer.text, route
    assert everything_stored(db) == before


def test_another_collections_curator_finds_nothing(db, closed, person, ours):
    curator = person("curator", "other")
    before = everything_stored(db)
    for route in closed:
        if route.method == "GET" or str(route) not in FOR_ANYONE_SIGNED_IN:
            answer = route.send(curator, ours | {"secret": "guess"})
            assert is_refusal(answer) or str(route) in FOR_ANYONE_SIGNED_IN, route
            assert "DEFAULT-TEXT" not in answer.text, route
    assert everything_stored(db) == before


def test_a_cookie_without_the_forms_token_changes_nothing(routes, client, ours):
    del client.headers["X-CSRF-Token"]
    changing = [route for route in routes if route.method not in ("GET", "MOUNT")]
    assert let_in(changing, client, ours) == []


def test_an_id_from_another_collection_is_not_found(closed, person, ours, theirs):
    curator = person("curator", "other")
    ids = [name for name in theirs if name.endswith("_id")]
    for route in sorted(filter(belongs_to_a_collection, closed), key=last_if_it_removes):
        for field in route.fields:
            name = next((each for each in ids if field.rstrip("s") in (each, each[:-3])), None)
            if name:
                answer = route.send(curator, ours | theirs, **{field: ours[name]})
                assert "DEFAULT-TEXT" not in answer.text, (str(route), field)
                assert is_refusal(answer) or field not in route.parameters, (str(route), field)
    shown = [route.send(curator, ours | theirs).text for route in closed if route.method == "GET"]
    assert not any("DEFAULT-TEXT" in page for page in shown)


@pytest.mark.parametrize("absurd", [10**30, "a\0b"])
def test_an_absurd_value_is_no_server_error(closed, keeper, ours, absurd):
    failures = []
    for route in sorted(closed, key=last_if_it_removes):
        for field in route.fields.keys() - {"collection", "sort"}:
            try:
                answer = route.send(keeper, ours, **{field: absurd})
            except Exception as error:
                failures.append((str(route), field, repr(error)[:200]))
            else:
                if answer.status_code == 500:
                    failures.append((str(route), field))
    assert failures == []


class Marks(HTMLParser):
    found = False

    def handle_starttag(self, tag, attributes):
        self.found |= any("x-mark" in name for name in (tag, *dict(attributes)))


def obeys_markup(answer):
    if not re.search("html|svg", answer.headers.get("Content-Type", "")):
        return False
    marks = Marks()
    marks.feed(answer.text)
    return marks.found


def test_markup_stays_text(closed, keeper, ours):
    """The library is full of it, and more goes into every text field before the pages are read."""
    harmless = [route for route in closed if not last_if_it_removes(route)[0]]
    seen = 0
    for route in sorted(harmless, key=lambda route: route.method == "GET"):
        texts = {name: MARKUP for name, value in route.fields.items() if value == "text"}
        for changes in ({}, texts) if texts else ({},):
            answer = route.send(keeper, ours, **changes)
            assert not obeys_markup(answer), route
            seen += "&lt;x-mark" in answer.text
    assert seen > 50
