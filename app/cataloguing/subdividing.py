"""Changing the fields that an accepted heading gives, one at a time."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from app.cataloguing import decisions
from app.cataloguing.decisions import Provenance
from app.cataloguing.models import Decision, Verdict
from app.collections.models import Collection
from app.collections.store import take_turn
from app.errors import ConflictError, InputError
from app.headings.models import Heading
from app.sites.models import Site
from app.subjects.checking import shown_field
from app.subjects.gazetteer import place_chain
from app.subjects.strings import (
    Chain,
    each_field,
    places_in,
    subject_string,
)
from app.subjects.subdivisions import with_added


def change_field(
    db: Session,
    collection: Collection,
    site: Site,
    heading: Heading,
    old: str | None,
    new: Chain | None,
    author: str,
    provenance: Provenance = decisions.TYPED,
) -> None:
    """Put `new` in place of the field that reads `old`. With no `old` it is a further field, and
    with no `new` the field goes, and the heading with its last. To repeat it changes nothing."""
    take_turn(db, collection)
    held = decisions.last_word(db, site, heading)
    chains = _accepted_chains(held)
    is_accepted = bool(chains)
    strings = [subject_string(heading.label, chain) for chain in chains]
    added: Sequence[Chain] = [] if new is None else [new]
    if old in strings:
        at = strings.index(old or "")
        chains[at : at + 1] = added
    elif old is None:
        chains = [*chains, *added]
    elif new is not None and new not in chains:
        who = held.author if held else "Someone"
        raise ConflictError(f"{who} has changed “{old}” since you saw it.")
    verdict = Verdict.ACCEPTED if chains else Verdict.CLEARED
    if chains or is_accepted:
        decisions.decide(
            db, collection, site, heading, verdict, author, provenance, subdivisions=chains
        )


def _accepted_chains(decision: Decision | None) -> list[Chain]:
    is_accepted = decision and decision.verdict == Verdict.ACCEPTED
    return each_field(decision.subdivisions) if decision and is_accepted else []


def add_string(
    db: Session,
    collection: Collection,
    site: Site,
    heading: Heading,
    chain: Chain,
    author: str,
    provenance: Provenance = decisions.TYPED,
) -> None:
    """As a further field, or in place of the bare heading if that is all that the site has."""
    is_bare = _accepted_chains(decisions.last_word(db, site, heading)) == [()]
    old = heading.label if is_bare else None
    change_field(db, collection, site, heading, old, chain, author, provenance)


def add_place(
    db: Session,
    collection: Collection,
    site: Site,
    heading: Heading,
    place: str,
    field: str | None,
    author: str,
    provenance: Provenance = decisions.TYPED,
) -> None:
    """To the field that reads so, or to the first that has none, or as a further field."""
    if not shown_field(heading).takes_a_place:
        raise InputError(f"“{heading.label}” is not a heading that takes a place.")
    take_turn(db, collection)
    chains, added = _accepted_chains(decisions.last_word(db, site, heading)), place_chain(place)
    bare = {subject_string(heading.label, one): one for one in chains if not places_in(one)}
    if field not in bare and places_in(added) in map(places_in, chains):
        return
    old = field if field in bare else next(iter(bare), None)
    new = with_added(bare[old] if old else (), added)
    change_field(db, collection, site, heading, old, new, author, provenance)
