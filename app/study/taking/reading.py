"""All that a participant's page is told of a site. None of it can unblind her."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.sites.texts import text_of
from app.study.models import Item, Study


@dataclass(frozen=True)
class OpenSite:
    """A site, open at one of its stored pages."""

    title: str
    url: str
    page_titles: list[str]
    page: int  # from 1
    text: str


def reading_of(db: Session, study: Study, item: Item, page: int) -> OpenSite | None:
    """None where the item is not about a site."""
    if not item.pages:
        return None
    page = min(max(page, 1), len(item.pages))
    text = text_of(db, db.get_one(Collection, study.collection_id), item.pages[page - 1]["digest"])
    return OpenSite(item.title, item.url, [each["title"] for each in item.pages], page, text)
