"""Which local headings wait for a librarian's choice of record, and matching them again."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import take_turn, touch
from app.headings.authority.file import authority_file
from app.headings.matching import HeadingIndex, matches
from app.headings.merging import merged
from app.headings.models import Heading
from app.headings.reconciling import MatchStatus, Reconciler
from app.headings.store import all_headings, headings_by_uri, set_record
from app.jobs.progress import Progress

_UNSETTLED = (Heading.uri.is_(None), ~Heading.complete, ~Heading.kept_local)


def awaiting_review(collection: Collection) -> Select[Heading]:
    waiting = Heading.candidates.is_not(None)
    return select(Heading).where(Heading.collection_id == collection.id, waiting)


def count_awaiting_review(db: Session, collection: Collection) -> int:
    return db.scalar(select(func.count()).select_from(awaiting_review(collection).subquery())) or 0


def doubt_against(db: Session, collection: Collection, arrivals: Sequence[Heading]) -> int:
    """Local headings that come close to these new records become doubtful, as they would have
    been had the records come first. Gives how many were not doubtful before."""
    records = HeadingIndex(heading for heading in arrivals if heading.uri)
    local = all_headings(db, collection, *_UNSETTLED)
    close = [heading for heading in local if matches(records, heading.label)]
    before = sum(heading.candidates is not None for heading in close)
    doubt(db, collection, close)
    return sum(heading.candidates is not None for heading in close) - before


def doubt(db: Session, collection: Collection, local: Sequence[Heading]) -> None:
    """Find anew the records that each of these local headings may mean."""
    if local:
        with authority_file() as authority:
            reconciler = Reconciler(all_headings(db, collection), authority)
            for heading in local:
                heading.candidates = reconciler.look_up(heading.as_record()).candidates or None


def match_again(db: Session, collection: Collection, progress: Progress) -> Counter[MatchStatus]:
    """Look for the records of local headings, as after loading a vocabulary.

    One that she wrote herself is only offered its record. One that she kept is left alone.
    """
    local = all_headings(db, collection, *_UNSETTLED)
    verdicts: Counter[MatchStatus] = Counter()
    with authority_file() as authority:
        reconciler = Reconciler(all_headings(db, collection), authority)
        for done, heading in enumerate(local):
            progress.update("Matching local headings", done, len(local))
            version, outcome = heading.version, reconciler.look_up(heading.as_record())
            take_turn(db, collection)
            unchanged = (Heading.id == heading.id, Heading.version == version, *_UNSETTLED)
            if all_headings(db, collection, *unchanged):
                uri = outcome.record.uri
                if uri and not heading.edited_at and not headings_by_uri(db, collection, [uri]):
                    set_record(heading, merged(heading.as_record(), outcome.record))
                    touch(db, collection, "headings")
                    verdicts[MatchStatus.MATCHED] += 1
                else:
                    heading.candidates = outcome.candidates or None
                    verdicts[
                        MatchStatus.DOUBTFUL if outcome.candidates else MatchStatus.UNMATCHED
                    ] += 1
            db.commit()
    return verdicts
