"""What librarians have said of a run's topics: the sum of their edits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.runs.models import EditKind, Run, TopicEdit

VERDICTS = ("good", "mixed", "junk")
_COPIED = ("topic", "kind", "text", "heading_id", "absorbed", "change_id", "author", "created_at")


@dataclass(frozen=True)
class Note:
    name: str = ""
    verdict: str = ""  # one of VERDICTS, or none yet
    confirmed: bool = False  # she has said which heading it has, which may be none
    heading_id: int | None = None

    @property
    def is_review(self) -> bool:
        return bool(self.verdict) or self.confirmed


def edits_of(db: Session, run: Run) -> Sequence[TopicEdit]:
    """Oldest first, with those that were undone."""
    return db.scalars(select(TopicEdit).filter_by(run_id=run.id).order_by(TopicEdit.id)).all()


def topic_notes(db: Session, run: Run) -> dict[int, Note]:
    """By topic number, for the topics that have any."""
    return notes_from(edits_of(db, run))


def notes_from(edits: Iterable[TopicEdit]) -> dict[int, Note]:
    notes: dict[int, Note] = {}
    for edit in (edit for edit in edits if not edit.undone):
        note = notes.get(edit.topic, Note())
        match edit.kind:
            case EditKind.NAME:
                notes[edit.topic] = replace(note, name=edit.text)
            case EditKind.VERDICT:
                notes[edit.topic] = replace(note, verdict=edit.text)
            case EditKind.HEADING:
                notes[edit.topic] = replace(note, confirmed=True, heading_id=edit.heading_id)
    return notes


def word_edits(edits: Iterable[TopicEdit], topic: int) -> dict[str, str]:
    """Each word that is pushed out of a topic or pulled into it, with which. The later holds."""
    return {
        edit.text: edit.kind
        for edit in edits
        if edit.topic == topic and edit.kind in (EditKind.PUSH, EditKind.PULL) and not edit.undone
    }


def copy_edits(db: Session, earlier: Run, later: Run, *, applying: bool) -> None:
    """An update applies the edits that stand. An extension leaves each as it finds it."""
    for edit in edits_of(db, earlier):
        if not edit.undone or (edit.awaits_update and not applying):
            copied = {name: getattr(edit, name) for name in _COPIED}
            applied = applying or edit.applied
            db.add(TopicEdit(run_id=later.id, applied=applied, taken_back=edit.undone, **copied))
