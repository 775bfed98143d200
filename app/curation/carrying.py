"""Carrying reviews from other lines of topics to the topics of a run that match them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.collections.store import take_turn
from app.runs.comparing.matching import RELATED, similarity_between
from app.runs.finished import open_run
from app.runs.models import EditKind, Line, Run, TopicEdit
from app.runs.review.lines import edits_of, head_of
from app.runs.review.reviews import Review, recall_sights, reviews_of, sight_of
from app.runs.store import finished_runs

_COPIED = ("kind", "text", "heading_id", "change_id", "author", "created_at")


class ReviewToCarry(NamedTuple):
    """A topic of another line, with the edits that this line neither has nor has overruled."""

    run: Run
    topic: int
    edits: list[TopicEdit]
    match: int | None  # in the run that they are offered to
    similarity: float
    absorbed: dict[int, int]  # the matches of the topics that wait to be merged into it

    @property
    def key(self) -> str:
        return f"{self.run.id}-{self.topic}-{self.match}"


def has_news(db: Session, run: Run) -> bool:
    """Whether other lines have edits that she has not yet been asked about for this one."""
    others = select(TopicEdit).join(Line).where(Line.collection_id == run.collection_id)
    others = others.where(Line.id != run.line_id, TopicEdit.id > run.line.answered_up_to)
    if not (news := [edit for edit in db.scalars(others) if not edit.undone]):
        return False
    here = {edit.origin for edit in edits_of(db, run)}
    return any(edit.origin not in here for edit in news)


def newest_edit(db: Session) -> int:
    return db.scalar(select(func.max(TopicEdit.id))) or 0


def offers_to(db: Session, run: Run) -> list[ReviewToCarry]:
    """The newest line first, and in it the closest matches."""
    own, offers = edits_of(db, run), []
    known, here = {edit.origin for edit in own}, reviews_of(run, own)
    for other in _other_heads(db, run):
        edits = edits_of(db, other)
        if any(not edit.undone and edit.origin not in known for edit in edits):
            found = _offers_from(other, edits, run, here, known)
            offers += sorted(found, key=lambda offer: (offer.match is None, -offer.similarity))
        known |= {edit.origin for edit in edits}
    return offers


def _other_heads(db: Session, run: Run) -> list[Run]:
    heads: dict[int, Run] = {}
    for other in finished_runs(db, run.collection):
        heads.setdefault(other.line_id, other)
    return [head for head in heads.values() if head.line_id != run.line_id and head.has_files]


def _offers_from(
    other: Run,
    edits: Sequence[TopicEdit],
    run: Run,
    here: Mapping[int, Review],
    known: Collection[int],
) -> Iterator[ReviewToCarry]:
    before, after = open_run(other), open_run(run)
    reviews, similarity = reviews_of(other, edits), similarity_between(before, after)
    closest = {number: similarity[before.row(number)] for number in reviews}
    matches: dict[int, int] = {}
    # Where two reviewed topics have become one, the more alike has it.
    for number in sorted(closest, key=lambda number: -closest[number].max()):
        match = after.numbers[closest[number].argmax()]
        if closest[number].max() >= RELATED and match not in matches.values():
            matches[number] = match
    for number, review in reviews.items():
        absorbed = {e.absorbed: matches[e.absorbed] for e in review.edits if e.absorbed in matches}
        there = here.get(matches.get(number, 0), Review()).edits
        lacking = [
            edit
            for edit in review.edits
            if edit.origin not in known
            and edit.absorbed in (None, *absorbed)
            and not any(e.subject == edit.subject and e.created_at > edit.created_at for e in there)
        ]
        if lacking:
            alike = float(closest[number].max())
            yield ReviewToCarry(other, number, lacking, matches.get(number), alike, absorbed)


def carry(db: Session, run: Run, keys: Collection[str] | None, up_to: int) -> int:
    """Carries the offers that have these keys, or all, and gives how many topics that was.

    `up_to` is the `newest_edit` when she was asked. What she passes over can be carried later.
    """
    run = head_of(db, run)
    for other in _other_heads(db, run):
        recall_sights(db, other)
    take_turn(db, run.collection)
    carried = set()
    # The newest line's edits go in last, so that they hold.
    for offer in reversed(offers_to(db, run)):
        if offer.match and (keys is None or offer.key in keys):
            carried.add(offer.match)
            for edit in offer.edits:
                _copy(db, edit, run, offer.match, offer.absorbed.get(edit.absorbed or 0))
    run.line.answered_up_to = max(run.line.answered_up_to, min(up_to, newest_edit(db)))
    return len(carried)


def pass_on(db: Session, edit: TopicEdit, current: Run) -> None:
    """An edit to a topic whose review has been carried to the current line follows it there."""
    own = db.scalars(select(TopicEdit).filter_by(line_id=edit.line_id, topic=edit.topic))
    origins = {earlier.origin for earlier in own}
    for number, review in reviews_of(current, edits_of(db, current)).items():
        if not edit.absorbed and any(there.origin in origins for there in review.edits):
            _copy(db, edit, current, number)


def _copy(db: Session, edit: TopicEdit, run: Run, topic: int, absorbed: int | None = None) -> None:
    word = edit.text if edit.kind == EditKind.PUSH else ""
    copy = TopicEdit(
        line_id=run.line_id,
        run_id=run.id,
        topic=topic,
        absorbed=absorbed,
        source_id=edit.origin,
        seen=sight_of(open_run(run), topic, (edit.seen or {}).get("suggestion"), word),
        **{name: getattr(edit, name) for name in _COPIED},
    )
    db.add(copy)
    db.flush()
