"""Choosing a varied list of headings that covers what the collection's own list does not."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.heading_list.proposals.tally import Tally
from app.headings.labels import label_key
from app.headings.models import DismissedHeading, Heading
from app.vectors import held

EXAMPLES = 2
# What is left of a heading's worth once the list has one that says the same.
BESIDE_A_SYNONYM = 0.25
# Many fair chances beat a few sure ones. Chosen on the catalogued quarters of two collections.
CHANCE_POWER = 0.5


class Proposal(NamedTuple):
    label: str
    uri: str
    sites: int  # for which it would be suggested
    examples: list[int]  # the ids of those that it fits best

    def described(self) -> dict[str, object]:
        return {"label": self.label, "uri": self.uri, "sites": self.sites}


def proposals(db: Session, collection: Collection, tally: Tally, limit: int) -> list[Proposal]:
    """Best first, without what she has, has merged away or has dismissed."""
    ours = select(Heading.id, Heading.key, Heading.uri, Heading.aliases)
    names: set[object] = set()
    for own in db.execute(ours.filter_by(collection_id=collection.id)):
        names.update([own.id, own.key, own.uri, *own.aliases, *map(label_key, own.aliases)])
    names.discard(None)
    dismissed = set(db.scalars(select(DismissedHeading.uri).filter_by(collection_id=collection.id)))
    listed, open_rows = [], []
    for row, concept in enumerate(tally.concepts):
        if not names.isdisjoint([concept.id, concept.uri, label_key(concept.label)]):
            listed.append(row)
        elif concept.uri and concept.uri not in dismissed and not concept.in_collection:
            open_rows.append(row)
    return [_proposal(tally, row) for row in islice(_greedily(tally, listed, open_rows), limit)]


def _greedily(tally: Tally, listed: Iterable[int], open_rows: list[int]) -> Iterator[int]:
    """Each time, the heading that is expected to be right for most sites that still lack one."""
    lacking, worth = np.ones(len(tally.site_ids)), np.zeros(len(tally.concepts))
    worth[open_rows] = 1

    def take(row: int) -> None:
        sites, chances = held(tally.chances, row)
        lacking[sites] *= 1 - chances
        worth[tally.synonyms_of(row)] *= BESIDE_A_SYNONYM
        worth[row] = 0

    for row in listed:
        take(row)
    weights = tally.specific_chances.power(CHANCE_POWER)
    while (gains := worth * (weights @ lacking)).any():
        yield (row := int(gains.argmax()))
        take(row)


def _proposal(tally: Tally, row: int) -> Proposal:
    (sites, chances), concept = held(tally.chances, row), tally.concepts[row]
    examples = tally.site_ids[sites[np.argsort(-chances, kind="stable")[:EXAMPLES]]]
    return Proposal(concept.label, str(concept.uri), len(sites), examples.tolist())
