"""Extracts the text of an archive's pages, on several cores when there are many.

The HTML parser holds the interpreter's lock, so this takes processes and not threads.
"""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, islice

from app.errors import InputError, LimitError, UnavailableError
from app.sites.reading.documents import read_document
from app.sites.reading.entries import Capture, Entry, Redirect, Skip

_BATCH_BYTES = 1_000_000
_BATCH_ENTRIES = 500
_BATCHES_ALONE = 16  # Starting processes costs more than a small file does.
_BYTES_IN_FLIGHT = 12_000_000
_MOST_PROCESSES = 3


@dataclass(frozen=True)
class Body:
    """A capture whose text is still to be extracted."""

    capture: Capture
    content: bytes
    kind: str
    content_type: str

    def extract(self) -> Entry:
        origin, url = self.capture.origin, self.capture.url
        try:
            document = read_document(self.content, self.kind, self.content_type)
        except (InputError, LimitError) as error:
            return Skip(origin, str(error))
        if target := document.forwards_to(url):
            return Redirect(origin, url, target)
        return replace(self.capture, text=document.text, title=document.title)


Batch = tuple[list[Entry | Body], int]  # with its bytes


def extracted(found: Iterable[Entry | Body]) -> Iterator[Entry]:
    """In the order given."""
    batches = _batches(found)
    processes = min(os.cpu_count() or 1, _MOST_PROCESSES)
    for batch, _ in islice(batches, _BATCHES_ALONE if processes > 1 else None):
        yield from _extract(batch)
    if following := next(batches, None):
        yield from _in_processes(chain([following], batches), processes)


def _batches(found: Iterable[Entry | Body]) -> Iterator[Batch]:
    batch: list[Entry | Body] = []
    size = 0
    for item in found:
        batch.append(item)
        size += len(item.content) if isinstance(item, Body) else 0
        if size >= _BATCH_BYTES or len(batch) == _BATCH_ENTRIES:
            yield batch, size
            batch, size = [], 0
    if batch:
        yield batch, size


def _extract(batch: list[Entry | Body]) -> list[Entry]:
    return [item.extract() if isinstance(item, Body) else item for item in batch]


def _in_processes(batches: Iterable[Batch], processes: int) -> Iterator[Entry]:
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _follow_parent)
    pending: deque[tuple[Future[list[Entry]], int]] = deque()
    try:
        for batch, size in batches:
            pending.append((pool.submit(_extract, batch), max(size, _BATCH_BYTES)))
            while sum(size for _, size in pending) > _BYTES_IN_FLIGHT:
                yield from pending.popleft()[0].result()
        for future, _ in pending:
            yield from future.result()
    except BrokenExecutor as error:
        raise UnavailableError("A process that read pages died. Is memory short?") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Ctrl-C is the parent's to handle, and a parent that is killed leaves no orphans."""

    def outlive_nobody() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=outlive_nobody, daemon=True).start()
