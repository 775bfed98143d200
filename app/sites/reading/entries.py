"""What a reader can find in a file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from app.files.report import ImportReport


class Origin(NamedTuple):
    """Where something was found, for the report."""

    file: str
    place: str = ""

    def __str__(self) -> str:
        return f"{self.file}, {self.place}" if self.place else self.file


@dataclass(frozen=True)
class Seed:
    """A site, described without its pages."""

    origin: Origin
    url: str
    site: str = ""
    title: str = ""
    description: str = ""
    marc: str = ""
    rows: tuple[tuple[str, list[list[str]]], ...] = ()
    """Its rows in seed sheets: the address, and every [column, cell]."""
    other_urls: tuple[str, ...] = ()
    """Further addresses that were listed under the same name."""

    def over(self, earlier: "Seed") -> "Seed":
        """The same site, listed again. What this listing leaves empty stays as it was."""
        return replace(
            earlier,
            title=self.title or earlier.title,
            description=self.description or earlier.description,
            marc=self.marc or earlier.marc,
            rows=earlier.rows + self.rows,
            other_urls=(*earlier.other_urls, self.url),
        )


@dataclass(frozen=True)
class Capture:
    """A page's text. Without a `site`, its address decides where it goes."""

    origin: Origin
    text: str
    site: str = ""
    site_title: str = ""
    url: str = ""
    title: str = ""
    path: str = ""
    """Tells a file from the others in its site's folder."""
    is_loose: bool = False
    """It came as a file on its own, whose name is all that names its site."""
    captured: str = ""
    """When, as digits from the year down, so that later sorts later."""
    payload: str = ""
    """The archive's digest of the body, by which a revisit refers to it."""
    etag: str = ""
    modified: str = ""
    stated: dict[str, str] = field(default_factory=dict)
    """What its meta tags say."""


@dataclass(frozen=True)
class Revisit:
    """An archive's note that a page had a body which it had stored already."""

    origin: Origin
    url: str
    captured: str
    payload: str
    refers_to: str
    site: str = ""

    def as_capture(self, title: str) -> Capture:
        where = Capture(self.origin, "", self.site, url=self.url, title=title)
        return replace(where, captured=self.captured, payload=self.payload)


@dataclass(frozen=True)
class Rendering:
    """A page as an archiving browser showed it, after its scripts had run, menus and all."""

    origin: Origin
    url: str
    captured: str
    title: str
    text: str


@dataclass(frozen=True)
class Redirect:
    origin: Origin
    url: str
    target: str


@dataclass(frozen=True)
class Skip:
    """Something that cannot be used. `routine` ones, such as images, are reported as a count."""

    origin: Origin
    reason: str
    routine: bool = False


Entry = Seed | Capture | Revisit | Rendering | Redirect | Skip


def moment(timestamp: object) -> str:
    """An archive's ISO 8601 date as `captured` has it."""
    return re.sub(r"[^0-9]", "", timestamp)[:14] if isinstance(timestamp, str) else ""


def reported(report: ImportReport) -> Iterator[Skip]:
    """The bad rows that the shared readers of tables and JSON Lines have met."""
    return (Skip(Origin(skip["item"]), skip["reason"]) for skip in report.skipped)
