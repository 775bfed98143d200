"""Geographic area codes (043) for the places in a record's subjects."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from app.headings.labels import SUBDIVIDER, search_key

CODE_LENGTH = 7


@cache
def _codes() -> dict[str, str]:
    lines = Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {search_key(name): code for code, names in rows for name in names.split(";")}


def area_code(place: str) -> str | None:
    """The code of the place, or else of the one that it lies in: "Michigan--Detroit"."""
    larger, *local = place.split(SUBDIVIDER)
    names = [*(f"{name} ({larger})" for name in local[:1]), larger]
    code = next(filter(None, (_codes().get(search_key(name)) for name in names)), None)
    return code and code.ljust(CODE_LENGTH, "-")


def area_codes(places: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(area_code, places))))
