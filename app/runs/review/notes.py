"""What librarians have said of a topic: the sum of their edits."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from sqlalchemy.orm import Session

from app.runs.models import EditKind, Run, TopicEdit
from app.runs.review.lines import edits_but_names, telling_edits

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


def topic_notes(db: Session, run: Run, *, with_names: bool = True) -> dict[int, Note]:
    """By topic number, without opening the run's files."""
    edits = telling_edits(db, run) if with_names else edits_but_names(db, run)
    standing = [edit for edit in edits if not edit.undone]
    by_topic = edits_by_topic(standing, lambda merge: merge.id in run.applied)
    notes = {number: note_from(edits) for number, edits in by_topic.items()}
    return {number: note for number, note in notes.items() if note != Note()}


def edits_by_topic(
    edits: Sequence[TopicEdit], is_made: Callable[[TopicEdit], bool]
) -> dict[int, list[TopicEdit]]:
    """Each topic's edits, the later holding. An absorbed topic's fill the gaps in its survivor's,
    unless they came after the merge. That a part was junk says nothing of the whole."""
    by_topic = defaultdict(list)
    for edit in edits:
        by_topic[edit.topic].append(edit)
    into: dict[int, int] = {}
    for merge in edits:
        if merge.absorbed and is_made(merge):
            survivor = merge.topic
            while survivor in into:
                survivor = into[survivor]
            if survivor == merge.absorbed:
                continue
            into[merge.absorbed] = survivor
            passed = by_topic.pop(merge.absorbed, [])
            if note_from(passed).verdict == "junk":
                passed = [edit for edit in passed if edit.kind != EditKind.VERDICT]
            own = by_topic[survivor] + [edit for edit in passed if edit.id > merge.id]
            before = [edit for edit in passed if edit.id < merge.id]
            by_topic[survivor] = before + sorted(own, key=lambda edit: edit.id)
    return by_topic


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
