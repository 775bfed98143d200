from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.collections.models import Collection, InCollection
from app.db import Base, now
from app.headings.models import Heading
from app.history.models import Change
from app.jobs.models import ACTIVE, Job
from app.sampler.settings import MOST_UNTIL_SETTLED, Settings

SNAPSHOT_FILE = "snapshot.npz"
MODEL_FILE = "model.npz"
EDITS_TO_TOPICS = "edits to topics"


class Origin(StrEnum):
    FRESH = "fresh"
    COMPARISON = "comparison"  # one of the presets and seeds of a Table 1
    UPDATE = "update"  # an earlier run's topics, carried over to today's collection and edits
    EXTENSION = "extension"  # more iterations of an earlier run's chain


class Line(InCollection, Base):
    """A fresh run with its updates and extensions, whose topics share their numbers."""

    __tablename__ = "topic_lines"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    # She has said which of other lines' edits, up to this id, are to be carried to this one.
    answered_up_to: Mapped[int] = mapped_column(default=0)


class Run(InCollection, Base):
    """Its id is the number that people know it by. Its arrays lie in `folder`."""

    __tablename__ = "runs"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    preset: Mapped[str]
    parameters: Mapped[dict[str, Any]]  # see `settings`
    iterations: Mapped[int]
    # Then `iterations` is the most that it may do, until its topics settle and that is lowered.
    until_settled: Mapped[bool] = mapped_column(default=False)
    threads: Mapped[int | None]
    origin: Mapped[str] = mapped_column(default=Origin.FRESH)
    earlier_id: Mapped[int | None] = mapped_column(ForeignKey("runs.id", ondelete="SET NULL"))
    line_id: Mapped[int] = mapped_column(
        ForeignKey("topic_lines.id", ondelete="CASCADE"), index=True
    )
    precedence: Mapped[int] = mapped_column(default=0)  # see `store.current_run`
    # The ids of the pushes, pulls and merges that its sampler obeyed.
    applied: Mapped[list[int]] = mapped_column(JSON, default=list)
    comparison: Mapped[int | None]  # the number of the first run of its Table 1
    job_id: Mapped[int | None] = mapped_column(
        ForeignKey("jobs.id", ondelete="SET NULL"), index=True
    )
    created_at: Mapped[datetime] = mapped_column(default=now)

    revisions: Mapped[dict[str, Any] | None]  # the collection's, when the snapshot was taken
    iteration: Mapped[int] = mapped_column(default=0)
    sampling_seconds: Mapped[float] = mapped_column(default=0.0)
    finished_at: Mapped[datetime | None]
    figures: Mapped[dict[str, Any] | None]  # see `measuring.figures_of`

    # Read with the run. By a later statement they may have been deleted, and would be None.
    collection: Mapped[Collection] = relationship(lazy="joined", innerjoin=True)
    line: Mapped[Line] = relationship(lazy="joined", innerjoin=True)
    job: Mapped[Job | None] = relationship(lazy="joined")

    @property
    def settings(self) -> Settings:
        return Settings(**self.parameters)

    @property
    def state(self) -> str:
        """Queued, running, finished, failed or cancelled. Until the end, its job knows best."""
        if self.finished_at:
            return "finished"
        if self.job is None:
            return "failed"
        # The runs of a comparison share one job, which takes them in turn.
        waits = self.job.state == "running" and self.comparison and not self.iteration
        return "queued" if waits else self.job.state

    @property
    def has_settled(self) -> bool:
        """Whether it stopped by itself, or began from topics that had taken shape."""
        stopped = self.until_settled and self.iterations < MOST_UNTIL_SETTLED
        return stopped or self.origin == Origin.UPDATE

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def changed_since(self) -> list[str]:
        """Which of sites, headings, words and pairs have changed since its snapshot."""
        today = self.collection.revisions
        return [name for name, then in (self.revisions or {}).items() if today[name] != then]

    @property
    def folder(self) -> Path:
        return self.collection.folder("runs") / str(self.id)

    @property
    def has_files(self) -> bool:
        return all((self.folder / name).exists() for name in (SNAPSHOT_FILE, MODEL_FILE))

    def awaits(self, edit: "TopicEdit") -> bool:
        """Whether an edit for the sampler was made, or taken back, since this run was sampled."""
        return edit.guides_sampler and (edit.id in self.applied) == edit.undone

    def can_undo(self, edit: "TopicEdit") -> bool:
        return not edit.undone and not (edit.absorbed and edit.id in self.applied)


class EditKind(StrEnum):
    NAME = "name"
    HEADING = "heading"
    VERDICT = "verdict"
    KEEP = "keep"  # its review stands, though it has changed
    PUSH = "push"
    PULL = "pull"
    MERGE = "merge"


class TopicEdit(Base):
    """One thing that a librarian said of a topic. It holds for every run of the line."""

    __tablename__ = "topic_edits"
    __table_args__ = ({"sqlite_autoincrement": True, "info": {"rows": EDITS_TO_TOPICS}},)

    id: Mapped[int] = mapped_column(primary_key=True)
    line_id: Mapped[int] = mapped_column(
        ForeignKey("topic_lines.id", ondelete="CASCADE"), index=True
    )
    run_id: Mapped[int]  # on whose page it was made; the edit outlives it
    topic: Mapped[int]
    kind: Mapped[str]
    text: Mapped[str] = mapped_column(default="")  # the name, the verdict or the word
    heading_id: Mapped[int | None] = mapped_column(
        ForeignKey("headings.id", ondelete="CASCADE"), index=True
    )
    absorbed: Mapped[int | None]  # the topic that a merge pours into this one
    change_id: Mapped[int | None] = mapped_column(ForeignKey("changes.id", ondelete="SET NULL"))
    source_id: Mapped[int | None]  # the edit, of another line, from which it was carried
    seen: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))  # see `sight_of`
    taken_back: Mapped[bool] = mapped_column(default=False)
    author: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)

    heading: Mapped[Heading | None] = relationship(lazy="selectin")
    change: Mapped[Change | None] = relationship(lazy="joined")  # what it did to the pairs

    @property
    def undone(self) -> bool:
        """A word's edit can also be undone from the pair editor."""
        in_pairs = self.guides_sampler and self.change and self.change.undone_at
        return self.taken_back or bool(in_pairs)

    @property
    def origin(self) -> int:
        """The same for an edit and all its carried copies."""
        return self.source_id or self.id

    @property
    def subject(self) -> tuple[str, str | int | None]:
        """Of a topic's edits with the same subject, the later holds."""
        is_of_word = self.kind in (EditKind.PUSH, EditKind.PULL)
        return ("word", self.text) if is_of_word else (self.kind, self.absorbed)

    @property
    def is_review(self) -> bool:
        return self.kind in (EditKind.VERDICT, EditKind.HEADING, EditKind.KEEP)

    @property
    def guides_sampler(self) -> bool:
        return self.kind in (EditKind.PUSH, EditKind.PULL, EditKind.MERGE)
