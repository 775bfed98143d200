"""What a librarian can do to a topic. Each call is one edit, which can be undone."""

from typing import Any

from sqlalchemy.orm import Session

from app.errors import ConflictError, InputError, NotFoundError
from app.headings.models import Heading
from app.pairs import editing as pairs
from app.pairs import history
from app.pairs.models import Change
from app.runs.finished import open_run
from app.runs.models import EditKind, Run, TopicEdit
from app.runs.notes import VERDICTS, edits_of, word_edits
from app.runs.topics import topics_of

LONGEST_NAME = 120


class TopicEditor:
    """One person at work on one topic of a finished run."""

    def __init__(self, db: Session, run: Run, number: int, author: str) -> None:
        self.db, self.run, self.number, self.author = db, run, number, author
        self.finished = open_run(run)
        self.finished.row(number)
        self.topic = topics_of(db, run)[number]

    def name(self, name: str) -> TopicEdit:
        """An empty name takes the name away."""
        name = " ".join(name.replace("\0", "").split())
        if len(name) > LONGEST_NAME:
            raise InputError(f"A name has at most {LONGEST_NAME} characters.", field="name")
        return self._record(EditKind.NAME, text=name)

    def judge(self, verdict: str) -> TopicEdit:
        if verdict not in ("", *VERDICTS):
            raise InputError(f"A verdict is one of {', '.join(VERDICTS)}.", field="verdict")
        return self._record(EditKind.VERDICT, text=verdict)

    def set_heading(self, heading: Heading | None, words: list[str] | None = None) -> TopicEdit:
        """Confirms that this is its heading, or that it has none. `words` are paired with it."""
        change = self._pair(pairs.add_words, heading, words) if words else None
        return self._record(EditKind.HEADING, heading_id=heading and heading.id, change=change)

    def push(self, typed: str) -> TopicEdit:
        """The sampler will keep the word out, and the topic's heading loses the word too."""
        word = self._word(typed, EditKind.PUSH)
        change = self._pair(pairs.block_words, self._heading(), [word])
        return self._record(EditKind.PUSH, text=word, change=change)

    def pull(self, typed: str) -> TopicEdit:
        word = self._word(typed, EditKind.PULL)
        change = self._pair(pairs.add_words, self._heading(), [word])
        return self._record(EditKind.PULL, text=word, change=change)

    def merge(self, other: int) -> TopicEdit:
        """This topic will take in the other, and keep its own number and notes."""
        if other == self.number or other not in self.finished.rows:
            raise InputError(f"Choose another topic of run {self.run.id}.", field="other")
        for edit in edits_of(self.db, self.run):
            if edit.absorbed in (self.number, other) and not edit.undone:
                message = f"Topic {edit.absorbed} is already to be merged into topic {edit.topic}."
                raise ConflictError(message, field="other")
        return self._record(EditKind.MERGE, absorbed=other)

    def _word(self, typed: str, kind: EditKind) -> str:
        column = self.finished.analyser.find(typed[:200])
        if column is None:
            raise InputError(
                f"“{typed[:60]}” is not among this run’s words. It may be a stop word, or too "
                "rare: the Words page tells which.",
                field="word",
            )
        word = self.finished.vocabulary[column]
        if word_edits(edits_of(self.db, self.run), self.number).get(word) == kind:
            done = "pushed out" if kind == EditKind.PUSH else "pulled in"
            raise ConflictError(f"“{word}” has already been {done}.", field="word")
        return word

    def _heading(self) -> Heading | None:
        """As it is today: it may have been removed since the run."""
        return self.db.get(Heading, self.topic.heading.id) if self.topic.heading else None

    def _pair(self, edit: Any, heading: Heading | None, words: list[str]) -> Change | None:
        editor = history.Editor(self.author, f"on topic {self.number} of run {self.run.id}")
        return edit(self.db, self.run.collection, heading, words, editor) if heading else None

    def _record(self, kind: EditKind, **values: Any) -> TopicEdit:
        edit = TopicEdit(
            run_id=self.run.id, topic=self.number, kind=kind, author=self.author, **values
        )
        self.db.add(edit)
        self.db.flush()
        return edit


def undo_edit(db: Session, run: Run, edit_id: int, author: str) -> None:
    """Takes back what it did to the pairs as well."""
    edit = next((edit for edit in edits_of(db, run) if edit.id == edit_id), None)
    if edit is None:
        raise NotFoundError(f"Run {run.id} has no such edit.")
    if not edit.can_be_undone:
        raise ConflictError(
            "This has already been undone."
            if edit.undone
            else "These topics have become one. To keep them apart, go back to the earlier run."
        )
    if edit.change and not edit.change.undone_at:
        history.undo(db, run.collection, edit.change.id, author)
    edit.taken_back = True
