"""How far one crawl may go."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from app.errors import InputError

BOUNDS = {
    "depth": ("The depth", 0, 5),
    "pages": ("The number of pages", 1, 2000),
    "megabytes": ("The size of a page", 1, 100),
    "page_seconds": ("The time for a page", 1, 300),
    "site_minutes": ("The time for a site", 1, 600),
}


@dataclass(frozen=True)
class Limits:
    depth: int = 1
    """How many links away from the seed."""
    pages: int = 50
    """For each site."""
    megabytes: int = 5
    """For each page, after decompression."""
    page_seconds: int = 20
    site_minutes: int = 10

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        """The limits in a crawl job's arguments."""
        return cls(**{name: arguments[name] for name in BOUNDS if name in arguments})

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            label, least, most = BOUNDS[name]
            if not least <= value <= most:
                raise InputError(f"{label} must be from {least} to {most:,}.", field=name)
