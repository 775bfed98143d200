"""How a process that runs for months collects its garbage, and gives memory back."""

import ctypes
import gc
import threading
import time

TRIM_SECONDS = 10
YOUNG_OBJECTS = 20_000  # more than a page makes, so that most are freed before they are searched
# For mallopt(3). By default each thread keeps a heap of its own, whose free end is never trimmed,
# and large arrays come to lie in those, where numpy's huge pages keep them resident.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_ONE_HEAP = {_M_ARENA_MAX: 1, _M_MMAP_THRESHOLD: 4 * 2**20, _M_TRIM_THRESHOLD: 32 * 2**20}


def tune_for_requests() -> None:
    """For a server, whose threads take turns anyway. Call it before there are any."""
    gc.set_threshold(YOUNG_OBJECTS)
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        for option, value in _ONE_HEAP.items():
            mallopt(option, value)


def keep_trimming() -> None:
    """glibc keeps what has been freed until it is asked to give it back."""

    def trim_now_and_then() -> None:
        while trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            time.sleep(TRIM_SECONDS)
            trim(0)

    threading.Thread(target=trim_now_and_then, daemon=True).start()
