"""A spreadsheet with Dublin Core columns, as DSpace reads them."""

from collections.abc import Sequence

from app.cataloguing.exports.entries import Entry
from app.collections.models import Collection
from app.files.tables import write_csv

VALUE_SEPARATOR = "||"

_FIRST = (
    "site", "dc.title", "dc.identifier", "dc.description", "dc.language", "dc.type",
    "dc.subject", "subject URIs", "unchecked suggestions",
)  # fmt: skip
_ELEMENTS = {
    "dc.creator": "creator", "dc.contributor": "contributor", "dc.publisher": "publisher",
    "dc.date": "date", "dc.relation": "relation", "dc.rights": "rights",
    "dc.format.extent": "extent", "genre": "genre", "collector": "collector",
    "source of description": "source",
}  # fmt: skip


def write_dublin_core(_: Collection, entries: Sequence[Entry]) -> bytes:
    return write_csv([*_FIRST, *_ELEMENTS, "archived copy"], map(_row, entries))


def _row(entry: Entry) -> list[str]:
    about = entry.about
    # A subject with no URI leaves its place empty, so that the two lists line up.
    uris = [subject.uri or "" for subject in entry.subjects]
    cells = [
        [about.site.key],
        *map(about.all, ("title", "url", "description")),
        [language.short_code or language.name for language in about.languages],
        ["InteractiveResource"],
        [subject.text for subject in entry.subjects],
        uris if any(uris) else [],
        [subject.text for subject in entry.unchecked],
        *map(about.all, _ELEMENTS.values()),
        [about.archived],
    ]
    return [VALUE_SEPARATOR.join(cell) for cell in cells]
