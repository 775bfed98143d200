"""Admission control: requests are worked on in the order in which they came.

A process has one interpreter. Shared among many threads, each query of a page waits behind all
the others for it, so the longest pages take seconds, and so does whoever holds the write lock.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from anyio import Semaphore

TURN_SECONDS = 0.5  # longer than an ordinary page takes on a busy machine


class Admission:
    """Starts `at_once` requests at a time. One that outlasts its turn goes on beside the next."""

    def __init__(self, at_once: int, most: int) -> None:
        self._turns = Semaphore(at_once, fast_acquire=True)
        self._places = Semaphore(most, fast_acquire=True)

    @asynccontextmanager
    async def admitted(self) -> AsyncIterator[None]:
        async with self._places:
            await self._turns.acquire()
            has_turn = True

            def pass_on() -> None:
                nonlocal has_turn
                if has_turn:
                    has_turn = False
                    self._turns.release()

            timer = asyncio.get_running_loop().call_later(TURN_SECONDS, pass_on)
            try:
                yield
            finally:
                timer.cancel()
                pass_on()
