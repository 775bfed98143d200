import pytest
from annif_client import AnnifClient

from app.collections.store import create_collection
from tests.support.themes import theme_text

PROJECT = "/v1/projects/default"


def test_annif_client_works_unchanged(catalogue, token, server):
    annif = AnnifClient(server.url.replace("//", f"//librarian:{token}@") + "/v1/")
    assert annif.api_info["version"]
    assert annif.projects == [annif.get_project("default")]
    assert annif.projects[0]["is_trained"]
    assert annif.projects[0]["vocab"]["size"] == 4
    first, _second = annif.suggest(
        "default", theme_text("bees") + theme_text("baking", 0, 4), limit=2
    )
    assert (first["uri"], first["notation"]) == ("http://example.org/subjects/bees", None)
    assert annif.suggest("default", "") == annif.suggest("default", "honey", limit=0) == []
    documents = [{"text": theme_text(one), "document_id": one} for one in ("baking", "railways")]
    batch = annif.suggest_batch("default_1", documents, limit=1)
    found = {one["document_id"]: [result["label"] for result in one["results"]] for one in batch}
    assert found == {"baking": ["Bread"], "railways": ["Railways"]}
    french = "Les abeilles rapportent le nectar à la ruche, où elles en font du miel."
    assert annif.detect_language(french, ["en", "fr"])["results"][0]["language"] == "fr"
    with pytest.raises(ValueError, match="needs an API token"):
        AnnifClient(f"{server.url}/v1/").suggest("default", "honey")


def test_only_an_opened_collection_answers_without_a_token(db, catalogue, stranger, configure):
    create_collection(db, "private")
    db.commit()
    assert stranger.get("/v1/projects").json() == {"projects": []}
    asked = {"text": "honey", "languages": ["en", "xx"]}
    assert stranger.post("/v1/detect-language", json=asked).status_code == 401
    configure(annif_open_collections="default")
    assert stranger.post(f"{PROJECT}/suggest", data={"text": "honey hive"}).json()["results"]
    assert [one["vocab_id"] for one in stranger.get("/v1/vocabs").json()["vocabs"]] == ["default"]
    assert "“xx”" in stranger.post("/v1/detect-language", json=asked).json()["detail"]
    assert stranger.get("/v1/projects/private").status_code == 404


def test_errors_are_those_of_annif(db, catalogue, api):
    create_collection(db, "new")
    db.commit()
    many = {"documents": [{"text": "honey"}] * 33}
    for status, answer in [
        (400, api.post(f"{PROJECT}/suggest", data={"text": "honey", "limit": "-1"})),
        (400, api.post(f"{PROJECT}/suggest", data={"text": "honey", "threshold": "nan"})),
        (400, api.post(f"{PROJECT}/suggest", data={"limit": "3"})),
        (400, api.post(f"{PROJECT}/suggest-batch", json=many)),
        (400, api.post(f"{PROJECT}/suggest", data={"text": "honey", "language": "fi"})),
        (400, api.post(f"{PROJECT}/suggest-batch?language=fi", json={"documents": [{"text": ""}]})),
        (403, api.post(f"{PROJECT}/learn", json=[])),
        (404, api.get("/v1/projects/default_7")),
        (404, api.get("/v1/projects/new_1")),
        (503, api.post("/v1/projects/new/suggest", data={"text": "honey"})),
    ]:
        assert answer.status_code == status
        assert answer.headers["Content-Type"] == "application/problem+json"


def test_long_texts_thresholds_and_headings_without_a_uri(catalogue, api):
    def results(**fields):
        return api.post(f"{PROJECT}/suggest", data=fields).json()["results"]

    catalogue.add_heading("Looms", notes=["Yarn, wool and thread."])
    text = theme_text("weaving") + theme_text("bees", 0, 4)
    first, second, *_ = results(text=text, unknown="ignored")
    assert (first["label"], first["uri"]) == (
        "Looms",
        "urn:uuid:779debaa-95a4-52e8-a33c-d15bb22ed441",
    )
    assert results(text=text, threshold=(first["score"] + second["score"]) / 2) == [first]
    assert results(text=text, metadata_title="Honey, hive and pollen")[1]["score"] > second["score"]
    assert results(text=text + "." * 20_000_000)[0]["label"] == "Looms"


def test_a_language_may_be_named_by_any_of_its_codes(api):
    text = "Biene henter nektar fra blomstene, og de lager honning av den om sommeren i kuben."
    asked = {"text": text, "languages": ["nb", "eng", "ger", "hbs", "ast"]}
    results = api.post("/v1/detect-language", json=asked).json()["results"]
    assert results[0]["language"] == "nb"
    assert {one["language"] for one in results} == {*asked["languages"], None}
