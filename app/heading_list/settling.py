"""A librarian's answer to a doubtful match: use a record in the heading's place, or keep it."""

from collections.abc import Container, Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import take_turn, touch
from app.errors import ConflictError, NotFoundError
from app.files.report import ImportReport
from app.heading_list.amendments import amend
from app.heading_list.merging import merge_step
from app.heading_list.rows import dependants
from app.headings.authority.file import authority_file
from app.headings.history import ListStep, check_present, named
from app.headings.labels import distinct
from app.headings.matching import Fit
from app.headings.merging import with_wording_of
from app.headings.models import Heading
from app.headings.record import HeadingRecord
from app.headings.reviewing import awaiting_review
from app.headings.store import headings_by_uri, store_records
from app.history.log import log_change

Steps = list[dict[str, Any]]


def keep_local(
    db: Session, collection: Collection, headings: Sequence[Heading], author: str = ""
) -> None:
    """They are not asked about again."""
    take_turn(db, collection)
    for heading in headings:
        _check_waiting(db, collection, heading)
    if steps := [_settled(one, {"candidates": None, "kept_local": True}) for one in headings]:
        log_change(db, collection, f"Kept as local: {named(headings)}", steps, author)


def use_record(
    db: Session, collection: Collection, heading: Heading, uri: str, author: str = ""
) -> Heading:
    """Let a record take a heading's place. If the collection has that record, the two are one."""
    take_turn(db, collection)
    _check_waiting(db, collection, heading)
    typed, candidates = heading.label, {one["uri"]: one for one in heading.candidates or []}
    if uri not in candidates:
        raise ConflictError(f"That record is no longer on offer for “{typed}”. Reload the page.")
    steps: Steps = []
    used = _use(db, collection, heading, candidates[uri], steps)
    log_change(db, collection, f"Used {used.label} for {typed}", steps, author)
    return used


def use_records(db: Session, collection: Collection, fits: Container[Fit], author: str = "") -> int:
    """Settle every heading that has one candidate, which fits in one of these ways. Counts them."""
    take_turn(db, collection)
    steps: Steps = []
    settled = 0
    for heading in db.scalars(awaiting_review(collection).order_by(Heading.id)).all():
        first, *others = heading.candidates or [{}]
        if not others and first.get("fit") in fits and not first["deprecated"]:
            with suppress(NotFoundError):  # it stays for her to look at
                _use(db, collection, heading, first, steps)
                settled += 1
    if settled:
        summary = f"Used records for {settled:,} doubtful heading{'s' * (settled > 1)}"
        log_change(db, collection, summary, steps, author)
    return settled


def _check_waiting(db: Session, collection: Collection, heading: Heading) -> None:
    check_present(db, collection, [heading.id])
    db.refresh(heading)
    if heading.candidates is None:
        raise ConflictError(f"“{heading.label}” has been settled already. Reload the page.")


def _use(
    db: Session, collection: Collection, heading: Heading, candidate: dict[str, Any], steps: Steps
) -> Heading:
    known = headings_by_uri(db, collection, [candidate["uri"]]).get(candidate["uri"])
    if known is None:
        record = _record(candidate["uri"])
        # A merge keeps the dropped subdivisions on the sites that were catalogued with them.
        if candidate["fit"] != Fit.SHORTENED or not dependants(db, [heading.id]):
            steps.append(_take_place(db, collection, heading, record))
            return heading
        stored = store_records(db, collection, [record], ImportReport())
        steps += [{"kind": ListStep.ADDED, "heading_id": new.id} for new in stored.added]
        known = stored.headings[0]
    steps.append(merge_step(db, collection, known, heading, as_variant=False))
    return known


def _record(uri: str) -> HeadingRecord:
    with authority_file() as authority:
        record = authority.with_uri(uri)
        if record is None:
            raise NotFoundError("That record is no longer in the collection or the authority file.")
        return authority.filled_in(record)


def _take_place(
    db: Session, collection: Collection, heading: Heading, record: HeadingRecord
) -> dict[str, Any]:
    record = with_wording_of(record, heading.as_record().own_lists(), heading.description)
    if record.kind_assumed:
        record.kind, record.kind_assumed = heading.as_record().kind, heading.kind_assumed
    aliases = distinct([*heading.aliases, heading.label])
    touch(db, collection, "headings")
    return _settled(heading, record.values() | {"aliases": aliases, "candidates": None})


def _settled(heading: Heading, values: dict[str, Any]) -> dict[str, Any]:
    return {"kind": ListStep.SETTLED, "heading_id": heading.id, "before": amend(heading, values)}
