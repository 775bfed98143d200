"""How a process that runs for months collects its garbage, and gives memory back."""

import ctypes
import gc
import threading
import time

TRIM_SECONDS = 10
YOUNG_OBJECTS = 20_000  # more than a page makes, so that most are freed before they are searched


def manage_memory() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    threading.Thread(target=_keep_trimming, daemon=True).start()


def _keep_trimming() -> None:
    """glibc keeps what a thread has freed for that thread, and the next work may have another."""
    while trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        time.sleep(TRIM_SECONDS)
        trim(0)
