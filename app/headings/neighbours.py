"""Which of a heading's neighbours the collection has, so that its page can link to them."""

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from app.headings.labels import label_key
from app.headings.models import Heading

MOST_LINKED = 2_000


def neighbours_of(db: Session, heading: Heading) -> dict[str, int]:
    """The ids of its broader, narrower and related terms and its replacement, as it names them."""
    terms = [heading.replacement or "", *heading.broader, *heading.related, *heading.narrower]
    keys = {label_key(term): term for term in terms[:MOST_LINKED] if term}
    rows = db.execute(
        select(Heading.id, Heading.key, Heading.uri).where(
            Heading.collection_id == heading.collection_id,
            Heading.id != heading.id,
            or_(Heading.key.in_(keys), Heading.uri == (heading.replacement or "")),
        )
    )
    return {keys.get(row.key, row.uri): row.id for row in rows}
