"""What librarians have said of a topic: the sum of their edits."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from sqlalchemy.orm import Session

from app.runs.lines import edits_of
from app.runs.models import EditKind, Run, TopicEdit

VERDICTS = ("good", "mixed", "junk")


@dataclass(frozen=True)
class Note:
    name: str = ""
    verdict: str = ""  # one of VERDICTS, or none yet
    confirmed: bool = False  # she has said which heading it has, which may be none
    heading_id: int | None = None

    @property
    def is_review(self) -> bool:
        return bool(self.verdict) or self.confirmed


def topic_notes(db: Session, run: Run) -> dict[int, Note]:
    """By topic number. This opens no file, so it knows nothing of merges: see `reviews_of`."""
    by_topic = defaultdict(list)
    for edit in edits_of(db, run):
        by_topic[edit.topic].append(edit)
    notes = {number: note_from(edits) for number, edits in by_topic.items()}
    return {number: note for number, note in notes.items() if note != Note()}


def note_from(edits: Iterable[TopicEdit]) -> Note:
    note = Note()
    for edit in (edit for edit in edits if not edit.undone):
        match edit.kind:
            case EditKind.NAME:
                note = replace(note, name=edit.text)
            case EditKind.VERDICT:
                note = replace(note, verdict=edit.text)
            case EditKind.HEADING:
                note = replace(note, confirmed=True, heading_id=edit.heading_id)
    return note


def word_edits(edits: Iterable[TopicEdit]) -> dict[str, str]:
    """Each word that these edits push out or pull in, with which. The later holds."""
    return {edit.text: edit.kind for edit in edits if edit.kind in (EditKind.PUSH, EditKind.PULL)}
