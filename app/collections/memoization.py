"""What is slow to load or work out for a collection, each part kept in memory until it ages."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from app.collections.models import Collection

REMEMBERED = 48  # parts, of which a collection has a dozen

Part = TypeVar("Part")
_parts: OrderedDict[Hashable, dict[str, Any]] = OrderedDict()
_finding = threading.Lock()


def remembered(collection: Collection, name: str, age: object, make: Callable[[], Part]) -> Part:
    """Requests that want the same part wait for one of them to make it."""
    with _finding:
        key = (collection.folder(), name)
        part = _parts[key] = _parts.pop(key, {"making": threading.Lock()})
        while len(_parts) > REMEMBERED:
            _parts.popitem(last=False)
    with part["making"]:
        if "value" not in part or part["age"] != age:
            part.pop("value", None)  # so that the old and the new are not both held
            part.update(value=make(), age=age)
        return part["value"]


def remembered_by(
    collection: Collection, name: str, key: Hashable, age: object, make: Callable[[], Part]
) -> Part:
    """One of many small things that count as one part. Each has its own age, and nobody waits."""
    entries: dict[Hashable, tuple[object, Part]] = remembered(collection, name, None, dict)
    if (found := entries.get(key)) is None or found[0] != age:
        found = entries[key] = age, make()
    return found[1]
