"""All that a participant's page is told of a site and its clouds. None of it can unblind her."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from markupsafe import Markup
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.runs.cloud_layout import Placed
from app.runs.clouds import placed_svg
from app.sites.texts import text_of
from app.study.models import Cloud, Item
from app.study.sittings import Sitting


class Picture(NamedTuple):
    words: list[str]  # the largest first
    svg: Markup

    @classmethod
    def of(cls, layout: Sequence[Placed]) -> "Picture":
        return cls([placed.word for placed in layout], placed_svg(layout))


@dataclass(frozen=True)
class Reading:
    """A site, open at one of its stored pages."""

    title: str
    url: str
    page_titles: list[str]
    page: int  # from 1
    text: str


def picture_of(cloud: Cloud) -> Picture:
    return _drawn(tuple(map(tuple, cloud.layout)))


@lru_cache(maxsize=512)
def _drawn(layout: tuple[tuple[Any, ...], ...]) -> Picture:
    """Every page of a sitting has the same clouds, and drawing them was half of its cost."""
    return Picture.of([Placed(*fields) for fields in layout])


def pictures_of(sitting: Sitting) -> dict[str, Picture]:
    return {letter: picture_of(cloud) for letter, cloud in sitting.clouds.items()}


def reading_of(db: Session, sitting: Sitting, item: Item, page: int) -> Reading:
    page = min(max(page, 1), len(item.pages))
    collection = db.get_one(Collection, sitting.participant.study.collection_id)
    text = text_of(db, collection, item.pages[page - 1]["digest"])
    return Reading(item.title, item.url, [each["title"] for each in item.pages], page, text)
