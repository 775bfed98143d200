"""`functools.cache` for large tables."""

import threading
from collections.abc import Callable
from functools import cache, wraps
from typing import ParamSpec, TypeVar, cast

Arguments = ParamSpec("Arguments")
Table = TypeVar("Table")


def once(load: Callable[Arguments, Table]) -> Callable[Arguments, Table]:
    """Threads that ask together wait for one to load it. With `cache` each would load a copy."""
    loaded, loading = cache(load), threading.RLock()

    @cache  # again, so that to ask for a loaded table takes no lock
    def in_turn(*args: object, **kwargs: object) -> Table:
        with loading:
            return loaded(*args, **kwargs)

    return cast(Callable[Arguments, Table], wraps(load)(in_turn))
