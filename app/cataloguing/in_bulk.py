"""Many suggestions at once: accepting those above a confidence, or exporting them unchecked."""

import hashlib
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import Provenance
from app.cataloguing.marc.subjects import Subject
from app.cataloguing.outsiders import unsaved_heading
from app.cataloguing.queue import is_waiting
from app.cataloguing.steps import accept_many, spoken_on
from app.cataloguing.suggesting import suggester
from app.collections.models import Collection
from app.errors import ConflictError, InputError
from app.headings.store import all_headings
from app.sites.models import Site
from app.suggest.loading import rankings
from app.suggest.queries import Concept
from app.suggest.scope import chosen_scope, default_scope
from app.suggest.service import Suggester
from app.suggest.state import NotReadyError

LEAST_CONFIDENCE = 0.5


class Proposal(NamedTuple):
    site_id: int
    site_title: str
    heading: Concept
    confidence: float


def proposals(
    db: Session, collection: Collection, known: Suggester, least: float
) -> list[Proposal]:
    """The list's undecided headings of at least this confidence, for sites that await review."""
    if not LEAST_CONFIDENCE <= least <= 1:
        raise InputError(f"Give a confidence from {LEAST_CONFIDENCE:.0%} to 100%.", field="least")
    if not known.is_calibrated or (ranked := rankings(collection)) is None:
        raise ConflictError("It is too early to accept in bulk. Catalogue more sites first.")
    titles = _waiting_titles(db, collection)
    listed = known.retriever.listed.rows
    found = [
        Proposal(site_id, titles[site_id], heading, chance)
        for site_id, heading, chance in ranked.suggested(least)
        if site_id in titles and heading.id in listed
    ]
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
    least: float,
    previewed: str,
    author: str,
) -> int:
    """`previewed` is the `fingerprint` of the list that the author saw: she accepts no other."""
    found = proposals(db, collection, suggester(db, collection), least)
    if fingerprint(found) != previewed:
        raise ConflictError("The suggestions have changed since this preview. Reload the page.")
    offers = (
        (one.site_id, one.heading.id or 0, Provenance.suggested(None, one.confidence))
        for one in found
    )
    return accept_many(db, collection, offers, author, f"Accept from {least:.0%} up").accepted


def unchecked_subjects(db: Session, collection: Collection, count: int) -> dict[int, list[Subject]]:
    """The best few suggestions of each site that awaits review. None is without evidence.

    They keep to the list, unless there is none or it only holds what has been accepted so far.
    """
    scope = default_scope(db, collection)
    known = suggester(db, collection, scope)
    if known.retriever.is_grown and scope != chosen_scope(db, collection):
        with suppress(NotReadyError):
            known = suggester(db, collection)
    headings = {heading.id: heading for heading in all_headings(db, collection)}
    subjects = defaultdict(list)
    for site_id, found in known.of_sites(sorted(_waiting_titles(db, collection)), count):
        for one in (one for one in found if not (one.accepted or one.is_thin)):
            heading = headings.get(one.heading.id or 0) or unsaved_heading(one.heading.uri or "")
            provenance = Provenance.suggested(None, one.confidence)
            subjects[site_id].append(Subject(heading, provenance, False))
    return subjects
