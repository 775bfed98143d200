from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.collections.models import Collection, InCollection
from app.db import Base, now
from app.headings.models import Heading
from app.jobs.models import ACTIVE, Job
from app.pairs.models import Change
from app.sampler.settings import Settings


class Origin(StrEnum):
    FRESH = "fresh"
    COMPARISON = "comparison"  # one of the presets and seeds of a Table 1
    UPDATE = "update"  # an earlier run's topics, carried over to today's collection and edits
    EXTENSION = "extension"  # more iterations of an earlier run's chain


class Run(InCollection, Base):
    """Its id is the number that people know it by. Its arrays lie in `folder`."""

    __tablename__ = "runs"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    preset: Mapped[str]
    parameters: Mapped[dict[str, Any]]  # see `settings`
    iterations: Mapped[int]
    threads: Mapped[int | None]
    origin: Mapped[str] = mapped_column(default=Origin.FRESH)
    earlier_id: Mapped[int | None] = mapped_column(ForeignKey("runs.id", ondelete="SET NULL"))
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

    collection: Mapped[Collection] = relationship()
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


class EditKind(StrEnum):
    NAME = "name"
    HEADING = "heading"
    VERDICT = "verdict"
    PUSH = "push"
    PULL = "pull"
    MERGE = "merge"


class TopicEdit(Base):
    """One thing that a librarian said of a topic. A run that continues another gets copies."""

    __tablename__ = "topic_edits"
    __table_args__ = ({"sqlite_autoincrement": True, "info": {"rows": "edits to topics"}},)

    id: Mapped[int] = mapped_column(primary_key=True)
    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id", ondelete="CASCADE"), index=True)
    topic: Mapped[int]
    kind: Mapped[str]
    text: Mapped[str] = mapped_column(default="")  # the name, the verdict or the word
    heading_id: Mapped[int | None] = mapped_column(
        ForeignKey("headings.id", ondelete="CASCADE"), index=True
    )
    absorbed: Mapped[int | None]  # the topic that a merge pours into this one
    change_id: Mapped[int | None] = mapped_column(ForeignKey("changes.id", ondelete="SET NULL"))
    applied: Mapped[bool] = mapped_column(default=False)  # the sampler obeyed it in this run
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
    def can_be_undone(self) -> bool:
        return not self.undone and not (self.applied and self.kind == EditKind.MERGE)

    @property
    def guides_sampler(self) -> bool:
        return self.kind in (EditKind.PUSH, EditKind.PULL, EditKind.MERGE)

    @property
    def awaits_update(self) -> bool:
        """Made, or taken back, since the run was sampled."""
        return self.guides_sampler and self.applied == self.undone
