"""What is far too large, or half a character, gets a sentence and costs little."""

import json

import psutil
import pytest
from pydantic import ValidationError

from app.api.sites import NewPages
from app.http import limits
from app.jobs.uploads import StoredUpload
from app.settings import data_folder
from app.sites.reading import documents
from app.web import multipart
from tests.sites.support import json_lines

API = "/api/collections/default"
JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize("path", [f"{API}/sites", "/v1/detect-language"])
@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}])
def test_a_strangers_large_body_is_not_parsed(stranger, path, headers):
    reply = stranger.post(path, content=b"[not JSON" * 10_000, headers=JSON | headers)
    assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer")


def test_a_body_is_limited_by_its_values_and_not_by_its_texts_commas(collection, api, monkeypatch):
    monkeypatch.setattr(limits, "MOST_VALUES", 100)
    refused = api.post(f"{API}/sites", json={"pages": [{}] * 100})
    assert (refused.status_code, "100 values" in refused.json()["detail"]) == (413, True)
    page = {"site": "a", "text": 'one, "two", [three] ' * 5000}
    assert api.post(f"{API}/sites", json={"pages": [page]}).status_code == 202


@pytest.mark.parametrize(
    ("pages", "most"),
    [([{}] * 1000, 2), ([{"site": "a", "text": "b"} | {str(n): n for n in range(1000)}], 1)],
)
def test_only_the_first_faults_of_a_body_are_gathered(pages, most):
    with pytest.raises(ValidationError) as raised:
        NewPages.model_validate({"pages": pages})
    assert raised.value.error_count() == most


def test_half_a_character_in_json_is_left_out(collection, api, work):
    body = json.dumps({"headings": [{"label": "Cats\ud83d 😀 \\ud800"}]})
    assert api.post(f"{API}/headings", content=body, headers=JSON).status_code == 202
    work()
    assert api.get(f"{API}/headings").json()["items"][0]["label"] == "Cats 😀 \\ud800"


def test_half_a_character_in_a_file_does_not_spoil_its_report(cli, client, tmp_path):
    rows = {"url": "a.example"}, {"url": "b.example", "\ud800": "a long word " * 9}
    cli("sites", "import", json_lines(tmp_path / "a.jsonl", *rows))
    assert "seems to hold the text" in client.get("/jobs/1").text


def test_a_cell_past_the_size_of_a_page_is_skipped(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(documents.MAX_BYTES, documents.PLAIN, 10)
    (tmp_path / "a.csv").write_text("site,text\na,short\nb,longer than ten")
    report = cli("sites", "import", tmp_path / "a.csv", "--json").json
    assert (report["added"], "It is larger" in report["skipped"][0]["reason"]) == (1, True)


def test_running_out_of_memory_gives_a_sentence(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("app.sites.ingest.read_file", lambda *_: bytes(2**62))
    (tmp_path / "a.txt").write_text("a.example")
    assert "not enough memory" in cli("sites", "import", tmp_path / "a.txt").err


def test_an_uploads_files_are_open_one_at_a_time(collection, client, monkeypatch):
    counts, open_file = [], StoredUpload.open

    def counting(upload, name):
        counts.append(len(psutil.Process().open_files()))
        return open_file(upload, name)

    monkeypatch.setattr(StoredUpload, "open", counting)
    files = [("files", (f"é{number}.txt", b"a" * 1_100_000)) for number in range(8)]
    client.post("/c/default/sites/import", files=files)
    assert (len(counts), max(counts) - min(counts)) == (8, 0)
    assert [path.stat().st_size for path in data_folder("uploads").rglob("é*")] == [1_100_000] * 8
    assert max(counts) < len(psutil.Process().open_files()) + 4


def test_a_refused_or_broken_upload_leaves_nothing(collection, client, monkeypatch):
    monkeypatch.setattr(multipart, "MOST_FILES", 2)
    files = [("files", (f"{number}.txt", b"a")) for number in range(3)]
    assert "may have 2 files" in client.post("/c/default/sites/import", files=files).text
    cut = b'--b\r\nContent-Disposition: form-data; name="files"; filename="a.txt"\r\n\r\nwords'
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    assert "cut short" in client.post("/c/default/sites/import", content=cut, headers=headers).text
    assert list(data_folder("uploads").iterdir()) == []
