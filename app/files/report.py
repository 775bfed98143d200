"""What an import did, in the one shape that every import reports."""

from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass
class ImportReport:
    added: int = 0
    updated: int = 0
    skipped: list[dict[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # sentences for the user, beside the counts

    def skip(self, item: str, reason: str) -> None:
        """`item` names the file and the place in it."""
        self.skipped.append({"item": item, "reason": reason})

    def as_json(self) -> dict[str, Any]:
        return asdict(self)
