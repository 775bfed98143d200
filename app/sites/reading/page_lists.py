"""A WACZ's lists of pages, which may have each page's title and text as the browser showed them."""

import re
from collections.abc import Iterator

from app.files.report import ImportReport
from app.files.sources import Source
from app.files.text import read_json_lines
from app.sites.addresses import is_web_address
from app.sites.reading.entries import Entry, Origin, Rendering, Skip, moment, reported

_HEADER = re.compile(rb'[^\n]*"format"\s*:\s*"json-pages')


def is_page_list(source: Source, head: bytes) -> bool:
    return bool(_HEADER.match(head)) or ".wacz/pages/" in source.name.lower()


def read_page_list(source: Source) -> Iterator[Entry]:
    bad = ImportReport()
    for place, page in read_json_lines(source, bad):
        url, title, text = (str(page.get(name) or "") for name in ("url", "title", "text"))
        failed = str(page.get("status") or 200)[0] in "45"
        if is_web_address(url) and (title or text) and not failed:
            yield Rendering(Origin(source.name, url), url, moment(page.get("ts")), title, text)
        elif text and failed:
            yield Skip(Origin(source.name), "The server answered with an error, not a page.", True)
        elif text:
            yield Skip(Origin(place), "It has text, but no web address.")
    yield from reported(bad)
