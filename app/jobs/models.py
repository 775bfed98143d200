import os
import socket
from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.db import Base, now

ACTIVE = ("queued", "running")


class Job(Base):
    """What was asked for, and what its page shows. `engine` has it done."""

    __tablename__ = "jobs"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    collection_id: Mapped[int | None] = mapped_column(
        ForeignKey("collections.id", ondelete="CASCADE"), index=True
    )
    kind: Mapped[str]
    title: Mapped[str]
    arguments: Mapped[dict[str, Any]]
    next_page: Mapped[str] = mapped_column(default="")  # where its outcome is seen
    state: Mapped[str] = mapped_column(default="queued", index=True)
    stage: Mapped[str] = mapped_column(default="")
    fraction: Mapped[float | None]
    seconds_left: Mapped[float | None]
    result: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)
    error: Mapped[str] = mapped_column(default="")
    cancel_requested: Mapped[bool] = mapped_column(default=False)
    for_workers: Mapped[bool] = mapped_column(default=False)  # or else a command does it itself
    attempt: Mapped[str] = mapped_column(default="")  # names the one attempt that may write
    worker: Mapped[str] = mapped_column(default="")  # host:process
    crashes: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[datetime] = mapped_column(default=now)
    heartbeat_at: Mapped[datetime | None]
    ended_at: Mapped[datetime | None]

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE


class Worker(Base):
    """A worker process that has been heard from, for the administrator's page."""

    __tablename__ = "workers"

    name: Mapped[str] = mapped_column(primary_key=True)
    started_at: Mapped[datetime] = mapped_column(default=now)
    seen_at: Mapped[datetime] = mapped_column(default=now)


def this_process() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"
