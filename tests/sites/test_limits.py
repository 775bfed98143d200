"""Input that is past a stated limit is refused, in a process that cannot grow."""

import gzip
import subprocess
import sys
import zipfile

import pytest

from app.errors import InputError, LimitError
from app.sites.reading.documents import from_markup
from app.sites.reading.html import links
from tests.sites.support import Warc, prose, sites_by_key, zipped

CAPPED = """
import resource, sys
from pathlib import Path
from app.collections.store import ensure_collection
from app.db import session
from app.errors import AboutnessError
from app.sites.importing import import_sites

used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 250_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
with session() as db:
    for path in sys.argv[1:]:
        try:
            print(import_sites(db, ensure_collection(db, "default"), [Path(path)]).skipped)
        except AboutnessError as error:
            print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
def test_bombs_are_refused_under_a_memory_cap(db, collection, tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb,
        bomb.open("site/page.txt", "w") as page,
    ):
        for _ in range(300):
            page.write(bytes(10**6))
    (tmp_path / "escape.zip").write_bytes(zipped({"a.txt": prose(1), "../../evil.txt": prose(2)}))
    (tmp_path / "deep.html").write_text("<div>" * 500_000 + "text")
    ten_megabytes = gzip.compress(b"x" * 10**7, 1)
    (tmp_path / "header.warc.gz").write_bytes(gzip.compress(b"WARC/1.0\r\n") + ten_megabytes * 100)
    body = Warc(tmp_path / "body.warc")
    body.response("http://a.example/", ten_megabytes * 100, Content_Encoding="gzip")
    causes = {
        "bomb.zip": "unpacks to over 200 times",
        "escape.zip": "outside the ZIP",
        "deep.html": "nested more than 1,000",
        "header.warc.gz": "first record is damaged",
        "body.warc": "larger than the 10 MB",
    }
    command = [sys.executable, "-c", CAPPED, *(tmp_path / name for name in causes)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    for line, (name, cause) in zip(lines, causes.items(), strict=True):
        assert name in line
        assert cause in line
    assert sites_by_key(db, collection) == {}


def test_a_page_of_many_links_and_lists_is_read():
    """Taken node by node from the parser, these would take many minutes."""
    items = "".join(f"<li>Item number {n} <a href=/{n}>x</a><nav>menu</nav>" for n in range(5000))
    document = from_markup(f"<ul>{items}</ul>")
    assert "Item number 4999" in document.text
    assert len(set(links(document.markup, "http://a.example/"))) == 5000


def test_small_bombs_in_one_zip_count_together(db, collection, load, tmp_path):
    small = gzip.compress(bytes(25_000_000))
    members = {"a/good.txt": prose(1)} | {f"b/{n}.html.gz": small for n in range(20)}
    (tmp_path / "many.zip").write_bytes(zipped(members))
    with pytest.raises(LimitError, match=r"many\.zip: the files in it unpack to over"):
        load(tmp_path / "many.zip")
    assert sites_by_key(db, collection) == {}


def test_zips_nested_too_deep_are_refused(load, tmp_path):
    content = zipped({"page.txt": prose(1)})
    for _ in range(3):
        content = zipped({"inner.zip": content})
    (tmp_path / "dolls.zip").write_bytes(content)
    with pytest.raises(LimitError, match="nests ZIPs over 3 deep"):
        load(tmp_path / "dolls.zip")


def test_an_empty_folder_is_refused(load, tmp_path):
    (tmp_path / "nothing").mkdir()
    with pytest.raises(InputError, match="the folder is empty"):
        load(tmp_path / "nothing")
