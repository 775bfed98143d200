"""How long work says where it is, and learns that it should stop."""

import time

from app.errors import AboutnessError


class CancelledError(AboutnessError):
    """No kind of `ConflictError`, or work that passes over those would call itself finished."""

    status = 409

    def __init__(self) -> None:
        super().__init__("Cancelled.")


class HandedBackError(CancelledError):
    """This attempt is to stop, but not the job: its worker is stopping, or has been replaced."""


class Progress:
    """Lives in memory, so it is cheap to update and safe inside a transaction.

    A job's heartbeat copies it to the job's row. A bare `Progress()` serves callers with no job.
    """

    def __init__(self) -> None:
        self.stage = ""
        self.fraction: float | None = None
        self.cancelled = False
        self.handed_back = False
        self._began = (time.monotonic(), 0.0)

    def update(self, stage: str, done: float = 0, total: float = 0) -> None:
        """Raises `CancelledError` once the job is to stop. Without a total, no end is shown."""
        self.fraction = min(done / total, 1.0) if total else None
        if stage != self.stage:
            self.stage = stage
            self._began = (time.monotonic(), self.fraction or 0.0)
        if self.cancelled:
            raise CancelledError
        if self.handed_back:
            raise HandedBackError

    @property
    def seconds_left(self) -> float | None:
        """In this stage, at its pace so far."""
        (since, start), fraction = self._began, self.fraction
        if fraction is None or fraction <= start:
            return None
        return (time.monotonic() - since) * (1 - fraction) / (fraction - start)


class Part(Progress):
    """One of several equal parts of the work, whose progress shows as that of the whole."""

    def __init__(self, whole: Progress, number: int, parts: int) -> None:
        super().__init__()
        self._whole, self._number, self._parts = whole, number, parts

    def update(self, stage: str, done: float = 0, total: float = 0) -> None:
        reached = self._number + (done / total if total else 0)
        self._whole.update(stage, reached, self._parts if total or reached else 0)
