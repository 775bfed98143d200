"""The elements in a row of a seed sheet."""

import re

from app.metadata.elements import ELEMENTS, Values
from app.sites.cleaning.prose import one_line
from app.sites.seed_rows import Cells

SUBJECT = "subject"
NO_VALUE = "NO DATA OF THIS TYPE"  # as Archive-It's reports fill an empty cell

_TRIMMINGS = re.compile(r"^(?:dc|dcterms)[.:]|\[.*?\]|\(.*?\)|[\W\d_]")
_LIST_MARKS = re.compile(r"[;|\n]")


def _key(column: str) -> str:
    return _TRIMMINGS.sub("", column[:200].casefold()).removesuffix("s")


# Source, in Dublin Core, is what a thing derives from. The address is read with the seed.
_BY_COLUMN = {
    _key(column): name
    for name, element in ELEMENTS.items()
    for column in (element.label, *element.columns)
    if name != "url"
} | {"subject": SUBJECT, "subjectheading": SUBJECT}


def element_of(column: str) -> str | None:
    """ "Creator [required]", "dc.creator" and "Creator 2" are all the creator."""
    return _BY_COLUMN.get(_key(column))


def values_in(cells: Cells) -> Values:
    found: Values = {}
    for column, cell in cells:
        if (name := element_of(column)) and cell.upper() != NO_VALUE:
            parts = _LIST_MARKS.split(cell) if name == SUBJECT or ELEMENTS[name].repeats else [cell]
            found.setdefault(name, []).extend(one_line(part, len(part)) for part in parts)
    return {name: list(dict.fromkeys(filter(None, texts))) for name, texts in found.items()}
