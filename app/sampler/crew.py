"""The threads of a chain. How work is shared among them never changes a result."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from app.errors import InputError

Result = TypeVar("Result")


class Crew:
    def __init__(self, threads: int | None, most: int) -> None:
        if threads is not None and threads < 1:
            raise InputError("threads must be 1 or more.", field="threads")
        self.size = min(threads or _cores(), most)
        self._pool = ThreadPoolExecutor(self.size, thread_name_prefix="sampler")

    def map(self, task: Callable[[int], Result], count: int) -> list[Result]:
        """task(0) … task(count − 1). The caller works too, which saves waking it for each one."""
        waiting, results = iter(range(count)), {}

        def work() -> None:
            for index in waiting:
                results[index] = task(index)

        others = [self._pool.submit(work) for _ in range(min(self.size, count) - 1)]
        work()
        for other in others:
            other.result()
        return [results[index] for index in range(count)]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
