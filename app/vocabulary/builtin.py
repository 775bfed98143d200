"""All of current LCSH, as ids and labels. It has no variants, relations, notes or jurisdictions."""

import json
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from app.once import once

LCSH_FILE = Path(__file__).parent / "data" / "lcsh.zip"
LCSH_URI = "http://id.loc.gov/authorities/subjects/"


@dataclass(frozen=True, eq=False)
class Labels:
    """The labels and ids of a part of LCSH, row by row."""

    labels: list[str]
    ids: list[str]

    def uri(self, row: int) -> str:
        return LCSH_URI + self.ids[row]


def about() -> dict[str, str]:
    """Its `edition`, `sources` and `credit`."""
    return json.loads(_text("about.json"))


@once
def main_headings() -> Labels:
    """Those without subdivisions, the most used first."""
    return _labels("main")


@once
def subdivided_headings() -> Labels:
    """The strings that LC has established with their subdivisions, from A to Z."""
    return _labels("subdivided")


@once
def prior_of_use() -> np.ndarray:
    """For each main heading, the log of how many strings in FAST and LCSH begin with it.

    Most of LCSH is never used. A heading that is much used has been subdivided in many ways.
    """
    counts = (_text(f"main/strings_in_{source}.txt") for source in ("fast", "lcsh"))
    return np.log1p(sum(np.fromstring(lines, np.float32, sep="\n") for lines in counts))


def prior_of_label(label: str) -> float | None:
    row = _rows().get(label)
    return None if row is None else float(prior_of_use()[row])


@once
def _rows() -> dict[str, int]:
    return {label: row for row, label in enumerate(main_headings().labels)}


def _labels(part: str) -> Labels:
    return Labels(*(_text(f"{part}/{column}.txt").split("\n") for column in ("labels", "ids")))


def _text(member: str) -> str:
    with ZipFile(LCSH_FILE) as archive:
        return archive.read(member).decode()
