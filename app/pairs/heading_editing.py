"""Changes to a heading's description or local record. They share the pairs' history."""

from typing import Any

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.db import now
from app.headings.editing import edited_fields
from app.headings.models import Heading
from app.pairs.history import Editor, make_change
from app.pairs.states import Kind, Target


def edit_heading(
    db: Session,
    collection: Collection,
    heading: Heading,
    version: int,
    author: str,
    **changes: Any,
) -> None:
    """`version` is the one that the author was looking at."""
    if fields := edited_fields(db, collection, heading, version, changes):
        states = {
            Target(Kind.HEADING, heading.id, name): {"value": fields[name]} for name in fields
        }
        make_change(db, collection, Editor(author), _summary(heading, fields), states)
        heading.edited_by, heading.edited_at = author, now()


def _summary(heading: Heading, fields: dict[str, Any]) -> str:
    if "label" in fields:
        return f"Renamed {heading.label} as {fields['label']}"
    part = "description" if fields.keys() == {"description"} else "record"
    return f"Changed the {part} of {heading.label}"
