import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from app.files.report import ImportReport
from app.headings.authority.loading import load_records
from app.headings.importing import import_headings
from app.headings.loc import requesting
from app.headings.readers.formats import Reader
from app.headings.record import HeadingRecord
from app.jobs.progress import Progress


@pytest.fixture(scope="session")
def samples(shared):
    return shared / "samples" / "authorities"


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def read(write):
    """The records and the skipped entries of a file with this name and content."""

    def read_file(name, content, **options):
        reader = Reader(**options)
        return list(reader.read_paths([write(name, content)])), reader.report.skipped

    return read_file


@pytest.fixture
def bring(db, collection, write):
    """Import a file with this name and content."""
    return lambda name, content: import_headings(db, collection, [write(name, content)])


@pytest.fixture
def vocabulary(installation):
    """An authority file of a few made-up records. Gives their URIs by label."""

    def whole(name, label, **fields):
        return HeadingRecord(label, f"http://example.org/{name}", complete=True, **fields)

    records = [
        whole("rights", "Human rights", variants=["Rights of man"], notes=["On persons' rights."]),
        whole("water", "Right to water", broader=["http://example.org/rights"]),
        whole("food", "Right to food", broader=["Human rights"]),
        whole("workers", "Human rights workers"),
        whole("death", "Capital punishment", variants=["Death penalty"]),
        whole("minorities", "Minorities"),
        whole("prisons", "Prisons"),
        whole("prisons-law", "Prisons--Law and legislation"),
        whole("history", "History"),
        whole("history-x", "History", subdivision=True),
        whole("quebec", "Québec (Province)", kind="place", kind_assumed=False),
        whole("gaols", "Gaols", deprecated=True, replacement="http://example.org/prisons"),
    ]
    load_records(records, ImportReport(), Progress())
    return {record.label: record.uri for record in records if not record.subdivision}


class Replay(BaseHTTPRequestHandler):
    """Answers as id.loc.gov did in the recorded traffic."""

    def do_GET(self):
        self.server.asked.append((self.path, self.headers["User-Agent"]))
        status, headers, body = self.server.first.pop(0) if self.server.first else self.recorded()
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def recorded(self):
        address, folder = urlsplit(self.path), self.server.folder
        (call,) = json.loads((folder / "cassette.madsrdf-200.json").read_text())
        if address.path == urlsplit(call["request"]["url"]).path:
            return 200, {}, call["response"]["body"].encode()
        if address.path == "/authorities/subjects/suggest2":
            names = {"authority": "authority.keyword", "Diplomatic history": "diplomatic-history"}
            name = names.get(parse_qs(address.query)["q"][0], "empty")
            return 200, {}, (folder / f"suggest2.{name}.json").read_bytes()
        return 404, {}, b"<html>Not found</html>"

    def log_message(self, *_):
        pass


@pytest.fixture
def loc(installation, samples, configure, monkeypatch):
    """A loopback id.loc.gov. `asked` notes requests, and `first` holds replies to give first."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Replay) as service:
        service.folder, service.asked, service.first = samples / "api", [], []
        threading.Thread(target=service.serve_forever, args=(0.01,), daemon=True).start()
        configure(loc_url=f"http://127.0.0.1:{service.server_port}")
        monkeypatch.setattr(requesting, "PAUSE_SECONDS", 0)
        yield service
        service.shutdown()
