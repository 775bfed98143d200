"""Learns from decisions. It surveys and ranks every site only when that is due."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import Any, TypeVar

import numpy as np
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.embeddings.encoder import encoder
from app.headings.store import count_headings
from app.jobs.progress import Progress
from app.locks import holding
from app.suggest import state
from app.suggest.background import sampled
from app.suggest.candidates import Candidates
from app.suggest.evaluation import Case, cross_validate
from app.suggest.loading import current_list, suggester
from app.suggest.ranker import Example, shipped
from app.suggest.rankings import KEPT, Rankings
from app.suggest.reader import Reader
from app.suggest.scope import Scope, edition_of, vocabulary_for
from app.suggest.service import Suggester
from app.suggest.shortlist import Shortlist
from app.suggest.sources.neighbours import Feedback
from app.suggest.state import NotReadyError
from app.suggest.survey import Survey

MOST_CASES = 300  # the sites last decided on, which refit the ranker. All of them are neighbours
# A pass over all sites waits for one change to so many sites, so each costs alike at any size.
SITES_A_CHANGE = 500

Item = TypeVar("Item")


class SupersededError(Exception):
    """The first look has given way to a whole reading, from which all will be ranked afresh."""


def survey(db: Session, collection: Collection, progress: Progress, exact: bool = False) -> None:
    with holding(f"surveying-{collection.id}"):
        if (reading := state.reading_of(collection)) is None:
            raise NotReadyError
        inputs, has_model = reading.inputs, not reading.problem
        stamp = {
            "texts": inputs.texts,
            "has model": has_model,
            "basis": [
                inputs.texts,
                reading.words,
                has_model,
                state.load(collection, "multilingual"),
            ],
            "counts": [inputs.edits, count_headings(db, collection), inputs.wording // 100],
        }
        if not _is_due(collection, "survey", stamp, 0 if exact else inputs.sites):
            return
        reader = Reader(collection, encoder() if has_model else None, keeps=True)
        ids = state.site_ids(db, collection)
        progress.update("Comparing the sites")
        sample = list(reader.documents(db, collection, sampled(ids) or ids))
        every = sample if len(sample) == len(ids) else reader.documents(db, collection, ids)
        every = _told(every, progress, "Comparing the sites", len(ids))
        made = Survey.of(
            sample or [reader.document_of("")],
            current_list(db, collection, reader),
            every,
            len(ids),
        )
        made.save(state.path_of(collection, "survey.npz"))
        state.save(collection, "survey", stamp)


def refit(
    db: Session, collection: Collection, feedback: Feedback, scope: Scope, progress: Progress
) -> None:
    known = suggester(db, collection, feedback, scope, keeps=True)
    stamp = _stamp(known, scope) | {"revision": feedback.revision}
    if (stored := state.load(collection, f"ranker-{scope}")) and stored["stamp"] == stamp:
        return
    has_model, site_ids = bool(known.reader.encoder), feedback.newest[:MOST_CASES]
    prior = shipped(has_model)
    found = _told(known.candidates(site_ids, True), progress, "Learning", len(site_ids))
    cases = [case_of(one, known, prior.names) for one in found if one.groups]
    quality = cross_validate(cases, prior)
    learnt = {
        "stamp": stamp,
        "has model": has_model,
        "weights": prior.fitted([case.example for case in cases]).as_json(),
        "quality": quality and asdict(quality),
    }
    state.save(collection, f"ranker-{scope}", learnt)


def decisions_behind(collection: Collection, feedback: Feedback, scope: Scope) -> int:
    """How many the ranker's weights have not seen. The neighbours have seen them all."""
    stored = state.load(collection, f"ranker-{scope}")
    return abs(feedback.revision[0] - (stored["stamp"]["revision"][0] if stored else 0))


def case_of(found: Candidates, known: Suggester, names: list[str]) -> Case:
    """A site with an accepted heading counts as catalogued: what it lacks is taken not to fit."""
    feedback, listed, site_id = known.feedback, known.retriever.listed, found.document.site_id or 0
    accepted, rejected = feedback.accepted.get(site_id, ()), feedback.rejected.get(site_id, ())
    ids = [one.id or listed.id_of(one) or one.uri for one in found.concepts]
    right = np.array([one in accepted for one in ids])
    is_known = np.array([bool(accepted) or one in rejected for one in ids])
    most_used = sorted(feedback.most_used[:20], key=found.around.uses)
    shortlist = Shortlist.of(found, names)
    weight = max(len(feedback.accepted), 1) / max(feedback.uses.total(), 1)  # a site counts as one
    hits = [one in accepted for one in most_used[::-1][:5] if found.around.uses(one)]
    return Case(shortlist, Example(shortlist.table, right, is_known, weight), len(accepted), hits)


def rank_all(
    db: Session, collection: Collection, feedback: Feedback, scope: Scope, progress: Progress
) -> None:
    known = suggester(db, collection, feedback, scope, keeps=True)
    ids, stamp = state.site_ids(db, collection), _stamp(known, scope)
    stamp["counts"] += feedback.revision[:2]
    stamp["basis"] += [feedback.revision[3:], known.is_calibrated]
    if not _is_due(collection, "rankings", stamp, len(ids)):
        return
    read = state.load(collection, "survey")["basis"][1]

    def candidates() -> Iterator[Candidates]:
        for done, found in enumerate(known.candidates(ids)):
            progress.update("Ranking the headings", done, len(ids))
            if done % 100 == 0 and (now := state.reading_of(collection)) and now.words > read:
                raise SupersededError
            yield found

    ranked = (
        (
            found.document.site_id or 0,
            [
                (one.heading, one.score)
                for _, one in known.ranked(found, KEPT)
                if not (one.accepted or one.is_thin)
            ],
            max((likeness for _, likeness in found.around.similar), default=0.0),
        )
        for found in candidates()
    )
    with suppress(SupersededError):
        Rankings.of(ranked).save(state.path_of(collection, "rankings.npz"))
        state.save(collection, "rankings", stamp)


def _stamp(known: Suggester, scope: Scope) -> dict[str, Any]:
    db, collection = known.db, known.collection
    surveyed, edition = (
        state.load(collection, "survey"),
        edition_of(vocabulary_for(db, collection, scope)),
    )
    return {
        "basis": [surveyed, edition, known.outside and known.outside.among],
        "counts": [state.edits_of(db, collection)],
    }


def _is_due(collection: Collection, name: str, stamp: dict[str, Any], sites: int) -> bool:
    if (before := state.load(collection, name)) is None or before["basis"] != stamp["basis"]:
        return True
    changes = max(abs(a - b) for a, b in zip(before["counts"], stamp["counts"], strict=True))
    return changes > sites // SITES_A_CHANGE


def _told(items: Iterable[Item], progress: Progress, stage: str, total: int) -> Iterator[Item]:
    for done, item in enumerate(items):
        progress.update(stage, done, total)
        yield item
