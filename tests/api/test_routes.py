from tests.support.themes import theme_text

HERE = "/api/collections/default"


def items(api, path, **query):
    return api.get(HERE + path, params=query).json()["items"]


def test_a_program_goes_from_nothing_to_topics(api, work):
    assert api.post("/api/collections", json={"name": "default"}).status_code == 201
    pages = [
        {"site": f"{theme}-{number}", "text": theme_text(theme, number, 40)}
        for theme in ("bees", "weaving")
        for number in range(4)
    ]
    job = api.post(f"{HERE}/sites", json={"pages": pages}).json()
    api.post(f"{HERE}/headings", json={"headings": [{"label": "Bees", "notes": ["Honey, hive."]}]})
    work()
    assert api.get(f"{HERE}/jobs/{job['id']}").json()["result"]["added"] == 8

    started = api.post(f"{HERE}/runs", json={"iterations": 30, "settings": {"seed": 3}}).json()
    assert (started["state"], started["settings"]["seed"]) == ("queued", 3)
    assert api.get(f"{HERE}/runs/latest/topics").status_code == 409
    work()
    bees = next(each for each in items(api, "/runs/latest/topics") if each["heading"] == "Bees")
    site = items(api, "/sites", q="bees-0")[0]
    assert items(api, f"/sites/{site['id']}/pages")[0]["text"] == pages[0]["text"]
    assert items(api, f"/runs/latest/sites/{site['id']}/topics")[0]["topic"] == bees["topic"]
    inferred = api.post(f"{HERE}/runs/latest/infer", json={"text": theme_text("bees", 9)})
    assert inferred.json()["items"][0]["topic"] == bees["topic"]

    assert api.delete(f"{HERE}/runs/{started['run']}").status_code == 204
    assert items(api, "/runs") == []


def test_an_edit_to_the_pairs_shows_in_their_list(api, themed):
    heading = items(api, "/headings", q="bees")[0]
    edit = {"action": "add", "words": ["wax"], "weight": 0.25}
    api.post(f"{HERE}/headings/{heading['id']}/pairs", json=edit).raise_for_status()
    weights = {pair["heading"]: pair["weight"] for pair in items(api, "/pairs", word="wax")}
    assert weights == {"Bees": 0.25, None: 0.75}


def test_a_heading_is_found_by_a_variant_and_without_accents(api, collection, work):
    headings = [{"label": "Restaurants", "variants": ["Cafés"]}, {"label": "Tea"}]
    api.post(f"{HERE}/headings", json={"headings": headings})
    work()
    assert [found["label"] for found in items(api, "/headings", q="cafe")] == ["Restaurants"]


def test_pages_of_a_list_join_up(api, themed):
    last = api.get(f"{HERE}/sites", params={"offset": 15, "limit": 10}).json()
    assert (last["total"], len(last["items"])) == (20, 5)
    assert items(api, "/sites", limit=15) + last["items"] == items(api, "/sites")


def test_every_error_has_one_shape(api, stranger, collection):
    answers = {
        400: api.get(f"{HERE}/sites?limit=0"),
        401: stranger.get(f"{HERE}/sites"),
        404: api.get(f"{HERE}/sites/7"),
        405: api.delete(f"{HERE}/sites"),
        409: api.post(f"{HERE}/runs", json={}),
    }
    for status, answer in answers.items():
        assert answer.status_code == answer.json()["status"] == status
        assert answer.headers["Content-Type"] == "application/problem+json"
        assert answer.json()["detail"]
    assert answers[400].json()["field"] == "limit"


def test_the_reference_page_lists_every_route_and_needs_no_other_host(stranger):
    page = stranger.get("/api").text
    paths = stranger.get("/api/openapi.json").json()["paths"]
    assert len(paths) > 15
    assert [path for path in paths if path not in page] == []
    assert "//" not in page
