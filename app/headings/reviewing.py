"""The librarian's review of doubtful matches, and matching her local headings again."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Select, func, select, update
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import take_turn, touch
from app.errors import ConflictError, NotFoundError
from app.headings.authority.file import authority_file
from app.headings.matching import Fit
from app.headings.models import Heading
from app.headings.reconciling import Reconciler, Verdict
from app.headings.store import (
    all_headings,
    dependants,
    headings_by_uri,
    remove_headings,
    set_record,
)
from app.jobs.progress import Progress


def awaiting_review(collection: Collection) -> Select[Heading]:
    waiting = Heading.candidates.is_not(None)
    return select(Heading).where(Heading.collection_id == collection.id, waiting)


def count_awaiting_review(db: Session, collection: Collection) -> int:
    return db.scalar(select(func.count()).select_from(awaiting_review(collection).subquery())) or 0


def keep_local(heading: Heading) -> None:
    heading.candidates = None


def keep_all_local(db: Session, collection: Collection) -> None:
    db.execute(update(Heading).filter_by(collection_id=collection.id).values(candidates=None))


def use_record(db: Session, collection: Collection, heading: Heading, uri: str) -> Heading:
    """Let a record take a heading's place. If the collection has that record, the two are one."""
    take_turn(db, collection)
    if known := headings_by_uri(db, collection, [uri]).get(uri):
        if known is not heading:
            _give_way(db, collection, heading, known)
        return known
    with authority_file() as authority:
        record = authority.with_uri(uri)
        if record is None:
            raise NotFoundError("That record is no longer in the collection or the authority file.")
        set_record(heading, replace(authority.filled_in(record), description=heading.description))
    touch(db, collection, "headings")
    return heading


def use_main_headings(db: Session, collection: Collection) -> int:
    """Settle every heading whose one candidate is itself without a subdivision, and count them."""
    settled = 0
    for heading in db.scalars(awaiting_review(collection)).all():
        if [candidate["fit"] for candidate in heading.candidates or []] == [Fit.SHORTENED]:
            with suppress(ConflictError, NotFoundError):  # these stay for her to look at
                use_record(db, collection, heading, (heading.candidates or [])[0]["uri"])
                settled += 1
            db.commit()
    return settled


def _give_way(db: Session, collection: Collection, heading: Heading, known: Heading) -> None:
    if heading.description or dependants(db, [heading.id]):
        raise ConflictError(
            f"“{known.label}” is already here, and “{heading.label}” has work of its own that "
            "would be lost. Keep it, or remove it on its own page."
        )
    remove_headings(db, collection, [heading.id])


def match_again(db: Session, collection: Collection, progress: Progress) -> Counter[Verdict]:
    """Look for the records of bare local headings, as after loading a vocabulary."""
    headings = all_headings(db, collection)
    local = [heading for heading in headings if not heading.uri and heading.as_record().is_bare]
    verdicts: Counter[Verdict] = Counter()
    with authority_file() as authority:
        reconciler = Reconciler(headings, authority)
        for done, heading in enumerate(local):
            progress.update("Matching local headings", done, len(local))
            outcome = reconciler.look_up(heading.as_record())
            uri = outcome.record.uri
            if uri and not headings_by_uri(db, collection, [uri]):
                set_record(heading, outcome.record)
                touch(db, collection, "headings")
            else:
                heading.candidates = outcome.candidates or None
            verdicts[outcome.verdict] += 1
            db.commit()
    return verdicts
