"""Which terms make the vocabulary: frequency limits, stop words, and the joining of names."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from enum import IntEnum, StrEnum

import numpy as np
from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import touch
from app.corpus.models import WantedWord, WordChoice, WordSettings
from app.db import upsert
from app.errors import InputError
from app.settings import settings
from app.text.names import spacy_is_available
from app.text.stop_words import is_standard_stop_word

LARGEST_LIMIT = 1_000_000


class Names(StrEnum):
    STATISTICAL = "statistical"
    SPACY = "spacy"
    OFF = "off"


class Choice(StrEnum):
    STOP = "stop"
    KEEP = "keep"


class TermStatus(IntEnum):
    """What decides a term's place before the limits are asked."""

    ORDINARY = 0
    FRAGMENT = 1  # of names that were too rare to join
    PROTECTED = 2  # a heading's word, or one that a librarian kept
    STOPPED = 3


class Fate(IntEnum):
    KEPT = 0
    STOPPED = 1
    RARE = 2
    COMMON = 3
    FRAGMENT = 4


@dataclass(frozen=True)
class Rules:
    least_count: int | None = None  # None leaves it to the collection's size
    least_sites: int | None = None
    most_sites: float = 1.0  # as a share of all sites
    names: str = Names.STATISTICAL

    def __post_init__(self) -> None:
        for field in ("least_count", "least_sites"):
            if (limit := getattr(self, field)) is not None and not 1 <= limit <= LARGEST_LIMIT:
                raise InputError(f"Give a number from 1 to {LARGEST_LIMIT:,}.", field=field)
        if not 0 < self.most_sites <= 1:
            raise InputError("Give a share above 0% and up to 100%.", field="most_sites")
        if self.names not in list(Names):
            raise InputError(f"Choose one of {', '.join(Names)}.", field="names")

    def least_count_for(self, words: int) -> int:
        return self.least_count or (1 if words < 5_000 else 2 if words < 100_000 else 5)

    def least_sites_for(self, words: int, sites: int) -> int:
        return self.least_sites or (2 if sites >= 20 and words >= 100_000 else 1)

    def fates(
        self, standings: np.ndarray, counts: np.ndarray, site_counts: np.ndarray, sites: int
    ) -> np.ndarray:
        words = int(counts.sum())
        rare = (counts < self.least_count_for(words)) | (
            site_counts < self.least_sites_for(words, sites)
        )
        cases = {
            Fate.STOPPED: standings == TermStatus.STOPPED,
            Fate.KEPT: standings == TermStatus.PROTECTED,
            Fate.RARE: rare,
            Fate.COMMON: site_counts > self.most_sites * sites + 1e-9,
            Fate.FRAGMENT: standings == TermStatus.FRAGMENT,
        }
        return np.select(list(cases.values()), list(cases), Fate.KEPT).astype(np.uint8)

    def as_possible_here(self) -> "Rules":
        """Where spaCy was chosen and has since gone, names are still joined."""
        if self.names == Names.SPACY and not spacy_is_available(settings().spacy_model):
            return replace(self, names=Names.STATISTICAL)
        return self


def rules_of(db: Session, collection: Collection) -> Rules:
    columns = [getattr(WordSettings, field.name) for field in fields(Rules)]
    row = db.execute(select(*columns).where(WordSettings.collection_id == collection.id)).first()
    return Rules(*row) if row else Rules()


def store_rules(db: Session, collection: Collection, rules: Rules) -> None:
    new = upsert(db, WordSettings).values(collection_id=collection.id, **asdict(rules))
    db.execute(new.on_conflict_do_update(index_elements=["collection_id"], set_=asdict(rules)))
    touch(db, collection, "words")


def word_choices(db: Session, collection: Collection) -> dict[str, tuple[str, str]]:
    """From a key to its spelling and its `Choice`."""
    query = select(WordChoice.key, WordChoice.word, WordChoice.choice)
    rows = db.execute(query.where(WordChoice.collection_id == collection.id))
    return {key: (word, choice) for key, word, choice in rows}


def is_stopped(key: str, choices: Mapping[str, tuple[str, str]], language: str) -> bool:
    if key in choices:
        return choices[key][1] == Choice.STOP
    return is_standard_stop_word(key, language)


def store_choices(
    db: Session, collection: Collection, choices: Mapping[str, tuple[str, str] | None]
) -> None:
    """None hands a term back to the stop list and the limits."""
    ours = WordChoice.collection_id == collection.id
    db.execute(delete(WordChoice).where(ours, WordChoice.key.in_(choices)))
    rows = [
        {"collection_id": collection.id, "key": key, "word": chosen[0], "choice": chosen[1]}
        for key, chosen in choices.items()
        if chosen
    ]
    if rows:
        db.execute(insert(WordChoice), rows)
    touch(db, collection, "words")


def wanted_words(db: Session, collection: Collection) -> dict[str, str]:
    query = select(WantedWord.key, WantedWord.word).where(WantedWord.collection_id == collection.id)
    return {row.key: row.word for row in db.execute(query)}
