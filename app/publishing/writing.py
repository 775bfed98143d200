"""Writes an edition's pages into an empty folder, and has Pagefind index them."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from math import ceil
from pathlib import Path
from typing import Any

import regex
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app.db import now
from app.errors import UnavailableError
from app.jobs.progress import Progress
from app.plurals import counted
from app.publishing.edition import Edition
from app.publishing.parts import Entry, Listing, PublicHeading
from app.publishing.references import References
from app.runs.clouds.drawing import cloud_svg
from app.settings import bundled
from app.sites.captures import said

SITES_A_PAGE = 100
# Pagefind cuts words at spaces, so these are indexed a character at a time. See `search.js`.
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")

Texts = Callable[
    [Entry], Iterable[tuple[str, str]]
]  # the title and text of each page that is shown
Sheet = tuple[str, str, dict[str, Any]]  # a path, a template and its context

_templates = Environment(
    loader=FileSystemLoader(bundled("templates") / "publishing" / "public"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(
    counted=counted,
    cloud=cloud_svg,
    largest=lambda things, count: sorted(things, key=lambda one: -len(one.entries))[:count],
    dashed=lambda label: label.replace("--", " — "),
    characters=lambda text: " ".join(dict.fromkeys(_UNSPACED.findall(text))),
)


def write_site(edition: Edition, texts: Texts, folder: Path, progress: Progress) -> None:
    sheets = list(_sheets(edition))
    shared = {"edition": edition, "texts": texts, "today": said(f"{now():%Y%m%d}")}
    for done, (path, template, context) in enumerate(sheets):
        progress.update("Writing the pages", done, len(sheets))
        file = folder / f"{path}.html"
        file.parent.mkdir(exist_ok=True)
        page = _templates.get_template(template).stream(
            shared | context, up="../" * path.count("/")
        )
        page.enable_buffering(500)
        page.dump(str(file), "utf-8")
    own = bundled("static") / "public"
    (folder / "assets").mkdir()
    shutil.copyfile(own / "search.js", folder / "assets/search.js")
    styles = (bundled("static") / "css/base.css", own / "site.css")
    (folder / "assets/site.css").write_bytes(b"\n".join(map(Path.read_bytes, styles)))
    progress.update("Making the search index")
    _index(folder)


def _sheets(edition: Edition) -> Iterator[Sheet]:
    references = References(edition.subjects)
    yield "index", "home.html", {}
    yield "search", "search.html", {}
    if edition.subjects:
        yield "subjects/index", "subjects.html", {"letters": references.by_letter()}
    if edition.themes:
        yield "topics/index", "topics.html", {}
    if edition.facets:
        yield "browse/index", "browse.html", {}
    everything = Listing("sites/index", "All sites", list(edition.entries.values()))
    yield from _pages(everything, "listing.html", facet="", section="sites")
    for subject in edition.subjects:
        yield from _pages(subject, "subject.html", around=references.around(subject))
    for theme in edition.themes:
        yield from _pages(theme, "topic.html")
    for name, listings in edition.facets.items():
        for listing in listings:
            yield from _pages(listing, "listing.html", facet=name, section="browse")
    for entry in edition.entries.values():
        yield entry.path, "site.html", {"entry": entry}


def _pages(listing: Listing | PublicHeading, template: str, **context: Any) -> Iterator[Sheet]:
    count = ceil(len(listing.entries) / SITES_A_PAGE)
    paths = [listing.path, *(f"{listing.path}-page-{number}" for number in range(2, count + 1))]
    for at, path in enumerate(paths):
        entries = listing.entries[at * SITES_A_PAGE : (at + 1) * SITES_A_PAGE]
        yield (
            path,
            template,
            context | {"listing": listing, "entries": entries, "at": at, "paths": paths},
        )


def _index(folder: Path) -> None:
    """It runs in the folder, where there is no settings file of another project for it to find."""
    command = [sys.executable, "-m", "pagefind", "--site", ".", "--glob", "sites/*.html", "--quiet"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise UnavailableError(f"The search index could not be made. {done.stderr.strip()[-300:]}")
    for pattern in ("pagefind*-ui.*", "pagefind-highlight.js"):  # its own pages' parts
        for unused in (folder / "pagefind").glob(pattern):
            unused.unlink()
