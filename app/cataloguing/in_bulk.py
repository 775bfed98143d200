"""Many suggestions at once: accepting those above a confidence, or exporting them unchecked."""

import hashlib
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import Provenance
from app.cataloguing.learner import current_suggestions
from app.cataloguing.marc.subjects import Subject
from app.cataloguing.queue import is_waiting
from app.cataloguing.steps import accept_many, spoken_on
from app.cataloguing.suggestions import Suggestions
from app.collections.models import Collection
from app.errors import ConflictError, InputError
from app.headings.store import all_headings
from app.runs.snapshot import FrozenHeading
from app.runs.store import current_run
from app.sites.models import Site

LEAST_CONFIDENCE = 0.5


class Proposal(NamedTuple):
    site_id: int
    site_title: str
    heading: FrozenHeading
    confidence: float


def todays_suggestions(db: Session, collection: Collection) -> Suggestions:
    """From the current run and every decision so far."""
    if (run := current_run(db, collection)) is None:
        raise ConflictError("There are no suggestions until a run has finished.")
    return current_suggestions(db, run)


def proposals(
    db: Session, collection: Collection, suggestions: Suggestions, least: float
) -> list[Proposal]:
    """The undecided suggestions of at least this confidence, for the sites that await review."""
    if not LEAST_CONFIDENCE <= least <= 1:
        raise InputError(f"Give a confidence from {LEAST_CONFIDENCE:.0%} to 100%.", field="least")
    if not suggestions.is_calibrated:
        raise ConflictError("The suggestions have no confidence yet. Catalogue more sites first.")
    titles = _waiting_titles(db, collection)
    sure = (suggestions.scores >= least) & ~suggestions.accepted & ~suggestions.thin[:, None]
    rows, columns = np.nonzero(sure)
    scores, headings = suggestions.scores[rows, columns].tolist(), suggestions.basis.headings
    cells = zip(suggestions.site_ids[rows].tolist(), columns.tolist(), scores, strict=True)
    found = [Proposal(s, titles[s], headings[h], score) for s, h, score in cells if s in titles]
    spoken = spoken_on(db, collection)
    found = [one for one in found if (one.site_id, one.heading.id) not in spoken]
    return sorted(found, key=lambda one: (one.site_id, -one.confidence))


def _waiting_titles(db: Session, collection: Collection) -> dict[int, str]:
    query = select(Site.id, Site.title).where(is_waiting(collection))
    return {site.id: site.title for site in db.execute(query)}


def fingerprint(found: list[Proposal]) -> str:
    pairs = sorted((one.site_id, one.heading.id) for one in found)
    return hashlib.sha256(repr(pairs).encode()).hexdigest()[:32]


def accept_all(
    db: Session,
    collection: Collection,
    suggestions: Suggestions,
    least: float,
    previewed: str,
    author: str,
) -> int:
    """`previewed` is the `fingerprint` of the list that the author saw: she accepts no other."""
    found = proposals(db, collection, suggestions, least)
    if fingerprint(found) != previewed:
        raise ConflictError("The suggestions have changed since this preview. Reload the page.")
    offers = (
        (one.site_id, one.heading.id, Provenance.suggested(suggestions.run_id, one.confidence))
        for one in found
    )
    return accept_many(db, collection, offers, author, f"Accept from {least:.0%} up").accepted


def unchecked_subjects(db: Session, collection: Collection, count: int) -> dict[int, list[Subject]]:
    """The best few suggestions of each site that awaits review and has enough evidence."""
    suggestions = todays_suggestions(db, collection)
    headings = {heading.id: heading for heading in all_headings(db, collection)}
    subjects = defaultdict(list)
    for site_id in _waiting_titles(db, collection).keys() & suggestions.rows.keys():
        if suggestions.thin[suggestions.rows[site_id]]:
            continue
        for one in suggestions.of_site(site_id, count):
            if not one.accepted and one.heading.id in headings:
                provenance = Provenance.suggested(suggestions.run_id, one.confidence)
                subjects[site_id].append(Subject(headings[one.heading.id], provenance, False))
    return subjects
