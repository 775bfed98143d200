"""A spread of each site's passages."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.embeddings.passages import passage, spread
from app.sites.models import Page
from app.sites.texts import texts_of

# A large archive cannot all be embedded, so meaning reads this many words of each site.
WORDS_A_SITE = 2_400
BATCH_SITES = 16


class SitePassage(NamedTuple):
    page_id: int
    text: str
    words: float
    language: str  # empty where the page takes its site's


def site_passages(
    db: Session, collection: Collection, site_ids: Iterable[int], words: int = WORDS_A_SITE
) -> Iterator[tuple[int, list[SitePassage]]]:
    """For each site in the order asked. Those of a smaller budget are the first of a larger's."""
    for batch in batches(site_ids, BATCH_SITES):
        query = select(Page.site_id, Page.id, Page.digest, Page.word_count, Page.language)
        query = query.where(Page.site_id.in_(batch), Page.included).order_by(Page.site_id, Page.id)
        pages = {site: list(own) for site, own in groupby(db.execute(query), lambda row: row[0])}
        for site_id in batch:
            own = pages.get(site_id, [])
            chosen = spread([row.word_count for row in own], words)
            cuts = [(own[at], part, parts) for at, part, parts in chosen]
            digests = list({page.digest for page, _, _ in cuts})
            texts = dict(zip(digests, texts_of(db, collection, digests), strict=True))
            yield (
                site_id,
                [
                    SitePassage(
                        page.id,
                        passage(texts[page.digest], part, parts),
                        page.word_count / parts,
                        page.language,
                    )
                    for page, part, parts in cuts
                ],
            )
