"""The huey queue, which tells the workers that a job is waiting.

A call carries no data, and the workers also read the jobs' rows twice a second. So a call that is
lost, or a queue that is down, delays a job and loses nothing.
"""

from __future__ import annotations

import logging
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from app.settings import data_folder, settings

if TYPE_CHECKING:
    from huey.storage import BaseStorage

log = logging.getLogger(__name__)


def call_a_worker() -> None:
    try:
        queue().enqueue(b"job")
    except Exception as error:
        log.warning("The queue cannot be reached, so jobs start a little later: %s", error)


def queue() -> BaseStorage:
    return _queue(settings().redis_url, settings().database_url, data_folder())


def disconnect() -> None:
    _queue.cache_clear()


@cache
def _queue(redis_url: str, database_url: str, folder: Path) -> BaseStorage:
    from huey import storage

    if redis_url:
        return storage.RedisStorage("aboutness", url=redis_url)
    if database_url:
        return storage.PostgresStorage("aboutness", dsn=database_url.replace("+psycopg:", ":", 1))
    return storage.SqliteStorage("aboutness", filename=str(folder / "queue.db"), fsync=False)
