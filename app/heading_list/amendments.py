"""Changing a heading's fields in a way that can be taken back after other changes to it."""

from typing import Any

from app.errors import ConflictError
from app.headings.models import Heading

Amendment = dict[str, list[Any]]  # by field, its values before and after


def amend(heading: Heading, values: dict[str, Any]) -> Amendment:
    changed = {
        name: [getattr(heading, name), value]
        for name, value in values.items()
        if getattr(heading, name) != value
    }
    for name, (_, value) in changed.items():
        setattr(heading, name, value)
    heading.version += 1
    return changed


def take_back(heading: Heading, amendment: Amendment) -> None:
    """A list keeps the items that it has gained since."""
    amend(heading, {name: _earlier(heading, name, *both) for name, both in amendment.items()})


def _earlier(heading: Heading, name: str, before: Any, after: Any) -> Any:
    present = getattr(heading, name)
    if present == after:
        return before
    if name in ("sourced", "uri_assumed", "candidates"):  # these follow from the others
        return present
    if isinstance(present, list):
        kept = [item for item in before if item in present or item not in after]
        return kept + [item for item in present if item not in before and item not in after]
    raise ConflictError(f"The {name} of “{heading.label}” has changed since. Undo that first.")
