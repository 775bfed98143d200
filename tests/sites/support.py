"""Made-up pages, archives and web sites."""

import io
import json
import random
import threading
import time
import zipfile
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from warcio import StatusAndHeaders, WARCWriter

from app.sites.importing import add_entries
from app.sites.listing import all_sites, find_site, modelled_text
from app.sites.reading.entries import Capture, Origin

THEMES = {
    "prisons": "prison guard torture detainee cell interrogation sentence warden custody inmate",
    "refugees": "refugee asylum border camp shelter visa exile migrant journey passport",
    "farming": "harvest wheat farmer drought orchard irrigation cattle soil tractor barley",
}
FRENCH = (
    "Notre association défend les droits des personnes détenues et publie chaque année un rapport "
    "sur les prisons du pays. Des bénévoles rendent visite aux familles, recueillent leurs "
    "témoignages et les accompagnent devant les tribunaux quand leurs droits sont bafoués."
)


def prose(seed, sentences=5, theme="prisons"):
    """English that no other seed gives."""
    chance = random.Random(str(seed))
    shape = "The {} and the {} were seen near the {} when another {} was found with their {}."
    return " ".join(
        shape.format(*chance.choices(THEMES[theme].split(), k=5)) for _ in range(sentences)
    )


def html(text, title="A page", links=(), head=""):
    menu = "".join(f'<li><a href="{link}">Menu entry</a></li>' for link in links)
    return (
        f"<!doctype html><html><head><meta charset=utf-8><title>{title}</title>{head}</head>"
        f"<body><nav><ul>{menu}</ul></nav><main><p>{text}</p></main></body></html>"
    )


def json_lines(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


class Warc:
    def __init__(self, path):
        self.path, self._bytes = path, io.BytesIO()
        self._writer = WARCWriter(self._bytes, gzip=path.suffix == ".gz")

    def response(self, url, body="", status="200 OK", year=2020, **headers):
        body = body.encode() if isinstance(body, str) else body
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        self.last = self._writer.create_warc_record(
            url,
            "response",
            io.BytesIO(body),
            len(body),
            warc_headers_dict={"WARC-Date": f"{year}-01-01T00:00:00Z"},
            http_headers=StatusAndHeaders(
                status, list(({"Content-Type": "text/html"} | named).items()), "HTTP/1.1"
            ),
        )
        return self._write(self.last)

    def revisit(self, url, original, year=2021):
        return self._write(
            self._writer.create_revisit_record(
                url,
                original.rec_headers["WARC-Payload-Digest"],
                original.rec_headers["WARC-Target-URI"],
                original.rec_headers["WARC-Date"],
                warc_headers_dict={"WARC-Date": f"{year}-01-01T00:00:00Z"},
            )
        )

    def _write(self, record):
        self._writer.write_record(record)
        self.path.write_bytes(self._bytes.getvalue())
        return self


def add_site(db, collection, key, texts, title=""):
    """A site with these pages, cleaned like any other, and committed."""
    add_entries(db, collection, (Capture(Origin(key), text, key, title) for text in texts))
    return find_site(db, collection, key)


def sites_by_key(db, collection):
    db.expire_all()
    return {site.key: site for site in all_sites(db, collection)}


def texts(db, collection, key):
    return [page["text"] for page in modelled_text(db, collection, find_site(db, collection, key))]


class WebSite(ThreadingHTTPServer):
    """On loopback. `pages` maps a path to its HTML, or to a function that answers."""

    daemon_threads = True

    def __init__(self, pages, host="127.0.0.1", tls=None):
        super().__init__((host, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.pages, self.requests = pages, []
        self.url = f"{'https' if tls else 'http'}://{host}:{self.server_port}/"
        self.closing = threading.Event()

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.time = time.monotonic()
        self.server.requests.append(self)
        page = self.server.pages.get(self.path)
        with suppress(OSError):
            if callable(page):
                page(self)
            else:
                self.answer(404 if page is None else 200, page or "")

    def answer(self, status, body="", **headers):
        self.send_response(status)
        for name, value in ({"Content_Type": "text/html"} | headers).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *_):
        pass


def redirect_to(location):
    return lambda request: request.answer(302, Location=location)


def endless(request):
    request.answer(200)
    while not request.server.closing.is_set():
        request.wfile.write(b"<p>and so on</p>" * 4096)


def dripping(request):
    """Never silent for long enough to time out, and never done with its headers."""
    request.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    while not request.server.closing.wait(0.05):
        request.wfile.write(b"z")


def small_site(name, theme="prisons", pages=3):
    paths = [f"/{name}-{number}" for number in range(pages)]
    return {"/": html(prose(name, 8, theme), name.title(), paths)} | {
        path: html(prose(path, 8, theme), path, ["/", "/too-deep"]) for path in paths
    }
