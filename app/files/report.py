"""What an import did, in the one shape that every import reports."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass
class ImportReport:
    added: int = 0
    updated: int = 0
    skipped: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # sentences for the user, beside the counts

    def skip(self, item: str, reason: str) -> None:
        """`item` names the file and the place in it."""
        self.skipped.append({"item": item, "reason": reason})

    def skip_many(self, file: str, count: int, reason: str) -> None:
        """One entry for many, such as an archive's images."""
        item = f"{file}, {count:,} {'item' if count == 1 else 'items'}"
        self.skipped.append({"item": item, "reason": reason, "count": count})

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def skips_by_reason(skipped: Iterable[Mapping[str, Any]]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for skip in skipped:
        counts[skip["reason"]] += skip.get("count", 1)
    return counts
