"""The elements of OCLC's Descriptive Metadata for Web Archiving (Dooley and Bowers, 2018).

Subject is missing because it is decided, not typed. Publisher is added for MARC's 264.
"""

from enum import StrEnum
from typing import NamedTuple


class Element(NamedTuple):
    label: str
    hint: str = ""
    repeats: bool = False
    has_default: bool = True
    columns: tuple[str, ...] = ()  # other names for it in a seed sheet


_NAMES = "One a line. Write a person as Surname, Forename."
ELEMENTS = {
    "title": Element("Title", has_default=False, columns=("site title",)),
    "url": Element("URL", "The site’s address on the live web.", has_default=False),
    "description": Element("Description", has_default=False, columns=("summary", "abstract")),
    "creator": Element("Creator", _NAMES, repeats=True, columns=("author",)),
    "contributor": Element("Contributor", _NAMES, repeats=True),
    "publisher": Element("Publisher", "If it is empty, MARC names the creator."),
    "collector": Element("Collector", "The institution that archived the site.", repeats=True),
    "date": Element("Date", "Such as “Captured 2019-2023”, or “2004-” for the life of the site."),
    "language": Element("Language", "Names or codes, one a line.", repeats=True),
    "genre": Element("Genre", "One a line, such as Blogs.", True, columns=("type", "genre form")),
    "extent": Element("Extent"),
    "relation": Element("Relation", "The larger collection that it is part of.", repeats=True),
    "rights": Element("Rights", "A statement, its URI, or both."),
    "source": Element(
        "Source of description", "What the record is based on.", columns=("source of description",)
    ),
}


class Origin(StrEnum):
    """Where a value came from. The first that has one for an element is used."""

    EDITED = "edited"
    RECORD = "record"
    SHEET = "sheet"
    CAPTURES = "captures"
    DEFAULT = "default"
    PAGE = "page"
    SUPPLIED = "supplied"


ORIGIN_NAMES = {
    Origin.EDITED: "Edited",
    Origin.RECORD: "From its own record",
    Origin.SHEET: "As imported",
    Origin.CAPTURES: "From its pages",
    Origin.DEFAULT: "The collection’s default",
    Origin.PAGE: "From its home page",
    Origin.SUPPLIED: "Supplied by Aboutness",
}

Values = dict[str, list[str]]  # by element
