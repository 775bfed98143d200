"""What naming found for each topic, kept in the run's folder."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from app.corpus.packing import packed, unpacked
from app.errors import UnavailableError
from app.files.storing import load_arrays, save_arrays
from app.runs.naming.resemblance import LINK_THRESHOLD
from app.runs.snapshot import Snapshot
from app.vectors import largest

FORMAT = 1
NAMING_FILE = "naming.npz"
MOST_OFFERS = 5
LEAST_RESEMBLANCE = 0.05


class Kind(StrEnum):
    SUBJECT = "subject"
    PLACE = "place"
    BOILERPLATE = "boilerplate"  # or procedure


class Offer(NamedTuple):
    heading_id: int | None  # None for a heading of LCSH that is not in the list
    label: str
    uri: str | None
    score: float


@dataclass(frozen=True)
class Named:
    offers: list[Offer] = field(default_factory=list)  # the best first
    fits: bool = False  # the first is good enough to suggest
    kind: str = Kind.SUBJECT
    place: str = ""

    @property
    def suggestion(self) -> Offer | None:
        return self.offers[0] if self.fits else None

    @classmethod
    def by_words(cls, snapshot: Snapshot, resemblance: np.ndarray) -> Self:
        """What stands in until a topic has been read for its meaning, or where it cannot be."""
        closest = largest(resemblance - LEAST_RESEMBLANCE, MOST_OFFERS)
        offers = [Offer(*snapshot.headings[at], float(resemblance[at])) for at in closest]
        return cls(offers, bool(offers) and offers[0].score >= LINK_THRESHOLD)


@dataclass(frozen=True)
class Naming:
    topics: dict[int, Named] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)  # of the words that have capitals
    is_done: bool = False  # otherwise it is empty, or inherited from the run before
    problem: str = ""  # why it could not go by meaning


def save_naming(folder: Path, naming: Naming) -> None:
    save_arrays(folder / NAMING_FILE, {"naming": packed(asdict(naming))}, FORMAT)


def load_naming(folder: Path) -> Naming:
    """It can always be made again, so a damaged file counts as none."""
    try:
        stored = unpacked(load_arrays(folder / NAMING_FILE, FORMAT)["naming"])
    except UnavailableError:
        return Naming()
    topics = {
        int(number): Named(**one | {"offers": list(map(Offer._make, one["offers"]))})
        for number, one in stored["topics"].items()
    }
    return Naming(**stored | {"topics": topics})
