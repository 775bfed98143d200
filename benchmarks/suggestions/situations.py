"""The situations that the ranker is fitted for, played out on a collection's catalogued quarter."""

import random
from collections.abc import Container, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.embeddings.encoder import encoder
from app.suggest import state
from app.suggest.candidates import Candidates, Retriever
from app.suggest.listed import HeadingList, heading_list
from app.suggest.loading import outside_of
from app.suggest.reader import Reader
from app.suggest.scope import Scope
from app.suggest.sources.expansion import expand
from app.suggest.sources.neighbours import Feedback
from app.suggest.survey import Survey
from benchmarks.suggestions.collection import FROM_LCSH, catalogued
from benchmarks.suggestions.workspace import workspace

EVERY = 10_000
GROWN, FEW = -1.0, -2.0


class Situation(NamedTuple):
    name: str
    listed: float  # the share of the headings on her list; or a `FEW`, or `GROWN` by her decisions
    from_lcsh: bool
    decided: int  # sites
    weight: float


SITUATIONS = (
    Situation("list", 1, False, 0, 1),
    Situation("list, 6 sites", 1, False, 6, 0.3),
    Situation("list, 20 sites", 1, False, 20, 0.4),
    Situation("list, a quarter", 1, False, EVERY, 1),
    Situation("part of a list", 0.2, False, 0, 0.2),
    Situation("a few headings", FEW, False, 0, 0.3),
    Situation("LCSH", 0, True, 0, 1),
    Situation("LCSH, 20 sites", GROWN, True, 20, 0.3),
    Situation("LCSH, a quarter", GROWN, True, EVERY, 0.7),
    Situation("half a list and LCSH", 0.5, True, 0, 0.5),
)


def play(
    name: str, keep: Path, has_model: bool = True, only: Container[str] = ()
) -> Iterator[tuple[Situation, Candidates, list[str]]]:
    """Each catalogued site's candidates, with its own decisions left out, and its right labels."""
    with workspace(name, keep) as (db, collection, site_ids):
        reader = Reader(collection, encoder() if has_model else None, keeps=has_model)
        whole = heading_list(db, collection, reader)
        every = list(reader.documents(db, collection, state.site_ids(db, collection)))
        survey = Survey.of(every, whole, every, len(every))
        ids = {query.concept.label: query.concept.id or 0 for query in whole.queries}
        subjects = {site_ids[site]: labels for site, labels in catalogued(name).items()}
        portrayed = list(survey.portrayed(one for one in every if one.site_id in subjects))
        for situation in SITUATIONS:
            if (situation.from_lcsh and name not in FROM_LCSH) or (
                only and situation.name not in only
            ):
                continue
            shown = list(subjects.items())[: situation.decided]
            feedback = Feedback({site: frozenset(map(ids.__getitem__, own)) for site, own in shown})
            listed, expansions = whole, survey.expansions
            if situation.listed != 1:
                used = [ids[label] for own in subjects.values() for label in own]
                listed = _part_of(whole, situation.listed, feedback, used)
                expansions = expand(every, listed.queries, listed.vectors, survey.background)
            portraits = survey.portraits[[survey.rows[one] for one in feedback.sites]].astype("f")
            retriever = Retriever(survey.background, listed, expansions, feedback, portraits)
            outside = outside_of(db, collection, Scope.ALL, reader) if situation.from_lcsh else None
            for found in retriever.candidates(iter(portrayed), outside, as_if_new=True):
                if found.groups:
                    yield situation, found, subjects[found.document.site_id or 0]


def _part_of(whole: HeadingList, share: float, feedback: Feedback, used: list[int]) -> HeadingList:
    draw = random.Random(0)
    if share == GROWN:
        rows = [whole.rows[heading] for heading in feedback.uses]
    elif share == FEW:
        rows = [whole.rows[heading] for heading in set(draw.sample(used, 4))]
    else:
        rows = draw.sample(range(len(whole.queries)), int(share * len(whole.queries)))
    queries = [whole.queries[row] for row in rows]
    return replace(whole, queries=queries, vectors=whole.vectors[np.array(rows, int)])
