"""Importing sites: a large WARC beside a bare extraction loop, and growth with the corpus.

python -m benchmarks.sites [warc] [growth] [--megabytes 1000]
"""

import argparse
import gzip
import io
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import psutil
from warcio import ArchiveIterator, WARCWriter

SHARED = Path(__file__).parents[2] / "shared"
NARRATIVES = SHARED / "data/narratives/pages.jsonl.gz"
CRAWLS = ["etig-2014_08_13", "govuk-original", "heritrix-2008", "iana"]

BARE_LOOP = """
import sys
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str, detect_encoding
from warcio.archiveiterator import ArchiveIterator

for record in ArchiveIterator(open(sys.argv[1], "rb")):
    headers = record.http_headers
    if headers and headers.get_statuscode() == "200" and "html" in (headers["Content-Type"] or ""):
        body = record.content_stream().read()
        markup = bytes_to_str(body, detect_encoding(body, from_html_meta=True))
        extract_plain_text(markup, main_content=True)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: bytes

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s of CPU), {self.megabytes:.0f} MB"


def measure(*arguments: object) -> Cost:
    """Runs Python in a process and a data folder of its own."""
    with tempfile.TemporaryDirectory() as data, tempfile.TemporaryFile() as out:
        began = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            env=os.environ | {"ABOUTNESS_DATA": data},
            stdout=out,
        )
        most = 0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            most = max(most, memory_of_family(process.pid))
            time.sleep(0.1)
        _, status, usage = ended
        out.seek(0)
        output = out.read()
        seconds = time.perf_counter() - began
    if status:
        raise SystemExit(f"{arguments} failed")
    megabytes = max(most, usage.ru_maxrss * 1024) / 10**6
    return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes, output)


def memory_of_family(pid: int) -> int:
    """Of a process and its children together."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
    return 0


def measure_import(path: Path) -> Cost:
    cost = measure("-m", "app", "sites", "import", path, "--json")
    print(f"  import: {cost}.", *json.loads(cost.output)["notes"])
    return cost


def narratives() -> Iterator[dict[str, str]]:
    with gzip.open(NARRATIVES) as lines:
        yield from map(json.loads, lines)


def write_warc(path: Path, size: int) -> None:
    """Real crawls' responses, images and scripts included, over and over on new hosts.

    Each run of prose gives way to another as long, so that no page can be passed over as a copy.
    """
    responses = []
    for name in CRAWLS:
        with (SHARED / f"samples/webarchives/{name}.warc.gz").open("rb") as stream:
            for record in ArchiveIterator(stream):
                if record.rec_type == "response" and (headers := record.http_headers):
                    body = record.content_stream().read()
                    headers.remove_header("Transfer-Encoding")
                    headers.remove_header("Content-Encoding")
                    responses.append((record.rec_headers["WARC-Target-URI"], headers, body))
    prose = " ".join(page["text"] for page, _ in zip(narratives(), range(1000), strict=False))
    prose, chance = prose.encode("ascii", "ignore").replace(b"<", b" "), random.Random(0)

    def other_prose(run: re.Match[bytes]) -> bytes:
        start = chance.randrange(len(prose) - len(run[0]))
        return prose[start : start + len(run[0])]

    with path.open("wb") as out:
        writer = WARCWriter(out, gzip=False)
        for copy in count():
            for url, headers, body in responses:
                if out.tell() >= size:
                    return
                if "html" in (headers["Content-Type"] or ""):
                    body = re.sub(rb"(?<=>)[^<>{=]{60,}+(?=<)", other_prose, body)
                url = url.replace("://", f"://copy{copy}.", 1)
                writer.write_record(
                    writer.create_warc_record(
                        url, "response", io.BytesIO(body), len(body), http_headers=headers
                    )
                )


def write_corpus(path: Path, copies: int) -> None:
    """`narratives`, and copies of it with each page's words rotated, so that every text is new."""
    with path.open("w", encoding="utf-8") as out:
        for copy in range(copies):
            for page in narratives():
                lines = (line.split(" ") for line in page["text"].split("\n"))
                text = "\n".join(" ".join(words[copy:] + words[:copy]) for words in lines)
                print(json.dumps({"site": f"{page['site']}-{copy}", "text": text}), file=out)


def warc(folder: Path, megabytes: int) -> None:
    path = folder / "large.warc"
    write_warc(path, megabytes * 10**6)
    print(f"A WARC of {megabytes:,} MB")
    bare = measure("-c", BARE_LOOP, path)
    print(f"  bare warcio and resiliparse loop: {bare}")
    ours = measure_import(path)
    print(f"  time beside the bare loop: {ours.seconds / bare.seconds:.2f} (target: at most 2)")
    print(f"  CPU time beside it: {ours.cpu_seconds / bare.cpu_seconds:.2f} (no target)")
    print(f"  memory, all processes: {ours.megabytes:.0f} MB (target: under 500)")
    path.unlink()


def growth(folder: Path) -> None:
    costs = []
    for copies in (1, 10):
        print(f"{6 * copies} million words as JSON Lines")
        write_corpus(folder / "pages.jsonl", copies)
        costs.append(measure_import(folder / "pages.jsonl"))
    small, large = costs
    print(f"  growth in time: {large.seconds / small.seconds:.1f} (target: at most 12)")
    print(f"  growth in memory: {large.megabytes / small.megabytes:.1f} (target: at most 12)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["warc", "growth"])
    parser.add_argument("--megabytes", type=int, default=1000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if "warc" in options.parts:
            warc(Path(folder), options.megabytes)
        if "growth" in options.parts:
            growth(Path(folder))


if __name__ == "__main__":
    main()
