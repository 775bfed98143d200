"""What a librarian can do to a topic. Each call is one edit, which can be undone."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.curation.carrying import pass_on
from app.errors import ConflictError, InputError, NotFoundError
from app.heading_list.removing import remove_headings
from app.heading_list.rows import dependants
from app.headings.models import Heading
from app.history.models import Change
from app.pairs import editing as pairs
from app.pairs import history
from app.runs.finished import open_run
from app.runs.models import EDITS_TO_TOPICS, EditKind, Run, TopicEdit
from app.runs.review.lines import edits_of, head_of
from app.runs.review.notes import VERDICTS, word_edits
from app.runs.review.reviews import reviews_of, sight_of
from app.runs.store import current_run
from app.runs.topics import Topic, topics_of
from app.runs.views.inspecting import ranked_words

LENT_WORDS = 6
LONGEST_NAME = 120


class TopicEditor:
    """One person at work on one topic, as any finished run of its line shows it."""

    def __init__(self, db: Session, run: Run, number: int, author: str) -> None:
        self.db, self.run, self.number, self.author = db, run, number, author
        self.finished = open_run(run)
        self.finished.row(number)
        self._earlier: Sequence[TopicEdit] = ()  # that stood before her latest

    @cached_property
    def topic(self) -> Topic:
        """As it stands after this editor's latest edit."""
        return topics_of(self.db, self.run, {self.number})[self.number]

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

    def set_heading(
        self, heading: Heading | None, words: Sequence[str] = (), *, is_new: bool = False
    ) -> TopicEdit:
        """Confirms that this is its heading, or that it has none. `words` are paired with it.

        A heading that `is_new` came into the list for this, and leaves it if this is undone.
        """
        change = self._pair(pairs.add_words, heading, words) if words else None
        heading_id = heading and heading.id
        return self._record(EditKind.HEADING, {"new": is_new}, heading_id=heading_id, change=change)

    def keep(self) -> TopicEdit:
        """Says that its review stands, though the topic has changed."""
        return self._record(EditKind.KEEP)

    def take_review(self, other: int) -> None:
        """Gives it the name, verdict and heading of a topic that dissolved into it."""
        if (note := self.topic.review.gone.get(other)) is None:
            raise ConflictError(f"No review of topic {other} is waiting here.")
        if note.name:
            self.name(note.name)
        if note.verdict:
            self.judge(note.verdict)
        if note.confirmed:
            self.set_heading(self.db.get(Heading, note.heading_id) if note.heading_id else None)
        if not note.is_review:
            self.keep()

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
        """This topic will take in the other. What its own review lacks, it gets from that one's."""
        if other == self.number or other not in self.finished.rows:
            raise InputError(f"Choose another topic of run {self.run.id}.", field="other")
        for edit in edits_of(self.db, self.run):
            if edit.absorbed in (self.number, other) and not edit.undone:
                message = f"Topic {edit.absorbed} is already to be merged into topic {edit.topic}."
                raise ConflictError(message, field="other")
        for number in (self.number, other):
            self._require_in_head(number, "other")
        absorbed = sight_of(self.finished, other, None)["words"]
        return self._record(EditKind.MERGE, {"absorbed": absorbed}, absorbed=other)

    def replaced(self, edit: TopicEdit) -> TopicEdit | None:
        """What a colleague had said of the same thing, which she may not have seen."""
        same = [one for one in self._earlier if one.subject == edit.subject]
        if not same or same[-1].author == self.author:
            return None
        return (
            same[-1]
            if (same[-1].text, same[-1].heading_id) != (edit.text, edit.heading_id)
            else None
        )

    def reached(self, edit: TopicEdit) -> int | None:
        """The topic of the current run that an edit bears on, if any."""
        current = current_run(self.db, self.run.collection) or self.run
        if current is self.run or not current.has_files:
            return self.number
        for number, review in reviews_of(current, edits_of(self.db, current)).items():
            is_heir = current.line_id == edit.line_id and edit.topic in review.gone
            if is_heir or any(one.origin == edit.id for one in review.edits):
                return number
        return None

    def _word(self, typed: str, kind: EditKind) -> str:
        column = self.finished.analyser.find(typed[:200])
        if column is None:
            raise InputError(
                f"“{typed[:60]}” is not among the topics’ words. It may be a stop word, or too "
                "rare: the Words page tells which.",
                field="word",
            )
        word = self.finished.vocabulary[column]
        if word_edits(self.topic.review.edits).get(word) == kind:
            done = "pushed out" if kind == EditKind.PUSH else "pulled in"
            raise ConflictError(f"“{word}” has already been {done}.", field="word")
        if not any(edit.absorbed == self.number for edit in edits_of(self.db, self.run)):
            self._require_in_head(self.number, "word")
        return word

    def _require_in_head(self, number: int, field: str) -> None:
        head = head_of(self.db, self.run)
        if number not in open_run(head).rows:
            message = f"Topic {number} is gone from run {head.id}, which continues this one."
            raise ConflictError(message, field=field)

    def _heading(self) -> Heading | None:
        return self.db.get(Heading, self.topic.heading.id) if self.topic.heading else None

    def _pair(self, edit: Any, heading: Heading | None, words: Sequence[str]) -> Change | None:
        editor = history.Editor(self.author, f"on topic {self.number} of run {self.run.id}")
        return edit(self.db, self.run.collection, heading, words, editor) if heading else None

    def _record(
        self, kind: EditKind, seen: dict[str, Any] | None = None, **values: Any
    ) -> TopicEdit:
        edit = TopicEdit(
            line_id=self.run.line_id,
            run_id=self.run.id,
            topic=self.number,
            kind=kind,
            author=self.author,
            **values,
        )
        shown, self._earlier = self.topic.suggestion, self.topic.review.edits
        sight = sight_of(
            self.finished, self.number, shown, edit.text if kind == EditKind.PUSH else ""
        )
        told = {"gone": list(self.topic.review.gone)} if edit.is_review else {}
        edit.seen = sight | told | (seen or {})
        self.db.add(edit)
        self.db.flush()
        del self.topic
        current = current_run(self.db, self.run.collection)
        if current and current.line_id != edit.line_id and current.has_files:
            pass_on(self.db, edit, current)
        return edit


def undo_edit(db: Session, run: Run, edit_id: int, author: str) -> None:
    """Takes back its copies in other lines, and what it did to the pairs and the list."""
    edit = next((edit for edit in edits_of(db, run) if edit.id == edit_id), None)
    if edit is None:
        raise NotFoundError(f"Run {run.id} has no such edit.")
    if edit.undone:
        raise ConflictError("This has already been undone.")
    if not (head := head_of(db, run)).can_undo(edit):
        raise ConflictError(
            f"These topics have become one. To part them, delete run {head.id} and any other "
            "since the merge, and then undo it. Your reviews will stay."
        )
    if edit.change and not edit.change.undone_at:
        history.undo(db, run.collection, edit.change.id, author)
    for each in (edit, *db.scalars(select(TopicEdit).filter_by(source_id=edit.id))):
        each.taken_back = True
    if edit.heading_id and (edit.seen or {}).get("new"):
        _remove_if_unused(db, run, edit.heading_id, author)


def _remove_if_unused(db: Session, run: Run, heading_id: int, author: str) -> None:
    """A heading that was typed for a topic goes with the undo, unless other work rests on it."""
    naming = db.scalars(select(TopicEdit).filter_by(heading_id=heading_id))
    others = dependants(db, [heading_id]).keys() - {EDITS_TO_TOPICS}
    if not others and all(edit.undone for edit in naming):
        remove_headings(db, run.collection, [heading_id], author)


def give_heading(editor: TopicEditor, heading: Heading, *, added: bool = False) -> TopicEdit:
    """A heading that is new since the run also gets the topic's most telling words.

    Its record may be no more than a label, and then only these lead a fresh run to the same topic.
    """
    is_new = heading.id not in editor.finished.snapshot.heading_columns
    telling = ranked_words(editor.finished, editor.number, None, 0.4, LENT_WORDS) if is_new else []
    return editor.set_heading(heading, [ranked.word for ranked in telling], is_new=added)
