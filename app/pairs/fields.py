"""The fields of a record that give pairs, and how much each counts."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.db import upsert
from app.errors import InputError
from app.pairs.models import FieldWeights

HEAVIEST = 10
PARTS = "parts"
# No fields of a record, but sources of words that are weighed like them.
MEANING, CATALOGUED = "meaning", "cataloguing"

FieldCounts = Mapping[str, Mapping[str, int]]  # field → key → count


class Field(NamedTuple):
    name: str
    weight: float
    meaning: str


FIELDS = {
    "label": Field("heading", 1, "The heading itself."),
    "variants": Field("variants", 1, "Other ways of saying it (“used for”)."),
    "narrower": Field("narrower terms", 1, "The more specific headings under it."),
    "related": Field("related terms", 1, "Headings linked to it by “see also”."),
    "notes": Field("scope note", 1, "Without its stock opening, or directions to other headings."),
    "description": Field("description", 1, "What you wrote about the heading yourself."),
    "broader": Field("broader terms", 0, "These tend to make related headings too alike."),
    "source_notes": Field("source notes", 0, "Quotations from the works that a cataloguer used."),
    PARTS: Field("part of a phrase", 0, "The single words in phrases: “capital”, “punishment”."),
    MEANING: Field(
        "words by meaning",
        1,
        "Words from the passages that are about a heading. At 0 none is added automatically, "
        "and words that the sites use in another sense are no longer set aside.",
    ),
    CATALOGUED: Field(
        "words from catalogued sites",
        0,
        "Above 0, these are added automatically. They tend to make topics less clear.",
    ),
}
STANDARD_WEIGHTS = {field: about.weight for field, about in FIELDS.items()}


def field_weights(db: Session, collection: Collection) -> dict[str, float]:
    query = select(FieldWeights.weights).where(FieldWeights.collection_id == collection.id)
    return STANDARD_WEIGHTS | (db.scalar(query) or {})


def checked_weights(weights: Mapping[str, float]) -> dict[str, float]:
    for field, weight in weights.items():
        if field not in FIELDS:
            raise InputError(f"There is no field “{field}”. Choose from {', '.join(FIELDS)}.")
        if not 0 <= weight <= HEAVIEST:
            raise InputError(f"Give a number from 0 to {HEAVIEST}.", field=field)
    if not any(weight for field, weight in weights.items() if field not in (MEANING, CATALOGUED)):
        raise InputError("At least one field has to count.", field="label")
    return dict(weights)


def store_weights(db: Session, collection: Collection, weights: Mapping[str, float]) -> None:
    new = upsert(db, FieldWeights).values(collection_id=collection.id, weights=weights)
    db.execute(
        new.on_conflict_do_update(index_elements=["collection_id"], set_={"weights": weights})
    )


def strengths(counts: FieldCounts, weights: Mapping[str, float]) -> dict[str, float]:
    """Each term's frequency in a record, divided by the record's length."""
    found: dict[str, float] = {}
    for field, terms in counts.items():
        if weight := weights[field]:
            for key, count in terms.items():
                found[key] = found.get(key, 0) + weight * count
    length = sum(found.values())
    return {key: count / length for key, count in found.items()}
