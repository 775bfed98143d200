"""Reading the cells of a table of answers as people type them."""

import re
from unicodedata import normalize


def numbered(cell: str, prefix: str) -> int | None:
    """`3`, `03`, `3.`, `3.0`, or any of them after the prefix."""
    found = re.fullmatch(rf"(?:{prefix})?\s*(\d{{1,9}})(?:[.,]0*)?", cell, re.IGNORECASE)
    return int(found[1]) if found else None


def loosely(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())
