"""Long streams cut into batches, and batches worked through on several cores."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from itertools import islice
from typing import TypeVar

from app.errors import UnavailableError

Item = TypeVar("Item")
Result = TypeVar("Result")


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch


def weighed_batches(
    items: Iterable[Item], weigh: Callable[[Item], int], weight: int, size: int | None = None
) -> Iterator[list[Item]]:
    """A batch ends as soon as it weighs `weight`, or has `size` items."""
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += weigh(item)
        if total >= weight or len(batch) == size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def usable_cores() -> int:
    """Within a container's quota, which `os.cpu_count` does not know."""
    from loky import cpu_count

    return cpu_count()


def in_processes(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    processes: int,
    ahead: int,
    weigh: Callable[[Item], int] = lambda _: 1,
) -> Iterator[Result]:
    """Each item's result, in order. To bound memory, those under way may weigh only `ahead`."""
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(processes, initializer=_follow, initargs=[os.getpid()])
    pending: deque[tuple[Future[Result], int]] = deque()
    try:
        for item in items:
            pending.append((pool.submit(work, item), weigh(item)))
            while sum(weight for _, weight in pending) > ahead:
                yield pending.popleft()[0].result()
        while pending:
            yield pending.popleft()[0].result()
    except BrokenExecutor as error:
        raise UnavailableError("A process that read pages died. Is memory short?") from error
    finally:
        pool.shutdown(kill_workers=bool(pending))


def _follow(parent: int) -> None:
    """Ctrl-C is the parent's to handle, and a parent that is killed leaves no orphans."""

    def outlive_nobody() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=outlive_nobody, daemon=True).start()
