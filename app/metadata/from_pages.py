"""What a site's captured pages tell: when, in which languages, and what its home page says."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.sites.addresses import canonical
from app.sites.captures import is_own
from app.sites.models import Alias, Kind, Page, Site
from app.sites.staging import identity_of

# LC gives a heading to what makes up a fifth of a work, and a language is held to the same.
LEAST_LANGUAGE_SHARE = 0.2


@dataclass(frozen=True)
class Crawled:
    first: date | None = None
    last: date | None = None
    languages: list[str] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    home_title: str = ""
    home_captured: date | None = None
    stated: dict[str, str] = field(default_factory=dict)


def crawled(db: Session, sites: Sequence[Site]) -> dict[int, Crawled]:
    ids = [site.id for site in sites]
    pages, addresses = defaultdict(list), {site.id: [site.url] for site in sites}
    columns = (Page.id, Page.site_id, Page.identity, Page.title, Page.captured, Page.language)
    query = select(*columns, Page.word_count, Page.is_error, func.length(Page.url).label("depth"))
    query = query.add_columns(Page.own, Page.lapse).where(Page.site_id.in_(ids))
    for page in db.execute(query.order_by("depth", Page.captured, Page.id)):
        if not page.is_error and is_own(page.own, page.lapse):
            pages[page.site_id].append(page)
    seeds = select(Alias.site_id, Alias.url).where(Alias.site_id.in_(ids), Alias.kind == Kind.SEED)
    for site_id, url in db.execute(seeds.order_by(Alias.id)):
        addresses[site_id].append(url)
    homes = {at: _home(pages[at], addresses[at]) for at in ids if pages[at]}
    read = {at: (home or pages[at][0]).id for at, home in homes.items()}
    tags = select(Page.site_id, Page.stated).where(Page.id.in_(read.values()))
    stated = {site_id: json.loads(text) for site_id, text in db.execute(tags)}
    return {
        site.id: _summary(site, pages[site.id], homes.get(site.id), stated.get(site.id, {}))
        for site in sites
    }


def _home(pages: list[Any], addresses: list[str]) -> Any:
    by_identity = {page.identity: page for page in pages}
    identities = (identity_of(url) for url in addresses if canonical(url))
    return next((by_identity[one] for one in identities if one in by_identity), None)


def _summary(site: Site, pages: list[Any], home: Any, stated: dict[str, str]) -> Crawled:
    words: Counter[str] = Counter()
    for page in pages:
        words[page.language or site.language] += page.word_count
    least = LEAST_LANGUAGE_SHARE * words.total()
    languages = [site.language, *(code for code, count in words.most_common() if count > least)]
    if home is None:  # another page's description and author are that page's alone
        stated = {name: stated[name] for name in ("site_name", "publisher") if name in stated}
    return Crawled(
        first=_day(site.first_capture),
        last=_day(site.last_capture),
        languages=list(dict.fromkeys(filter(None, languages))),
        titles=[page.title for page in pages],
        home_title=home.title if home else "",
        home_captured=_day(home.captured) if home else None,
        stated=stated,
    )


def _day(captured: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(captured[:8])
    return None
