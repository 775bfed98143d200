"""Looking sites up, and saying what is modelled."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, and_, func, select, true
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.errors import NotFoundError
from app.sites.addresses import web_address
from app.sites.captures import iso
from app.sites.directory import Directory
from app.sites.models import Inclusion, Page, Site
from app.sites.texts import texts_of

_USES = {
    Inclusion.INCLUDED: "used for topics",
    Inclusion.LANGUAGE: "in another language",
    Inclusion.TOO_LITTLE: "too short for topics",
}


class Step(NamedTuple):
    """One step of the funnel: how many sites pass it, and how many it turns away."""

    verdict: Inclusion
    left: int
    lost: int


def _count_verdicts(db: Session, collection: Collection) -> Counter[str]:
    counts = select(Site.verdict, func.count()).filter_by(collection_id=collection.id)
    return Counter(dict(db.execute(counts.group_by(Site.verdict)).all()))


def funnel(db: Session, collection: Collection) -> list[Step]:
    """From all the sites to the modelled ones. Empty for a collection with no sites."""
    counts = _count_verdicts(db, collection)
    steps, left = [], counts.total()
    for verdict in Inclusion if left else ():
        if verdict != Inclusion.INCLUDED:
            left -= counts[verdict]
            steps.append(Step(verdict, left, counts[verdict]))
    return steps


def by_use(verdicts: Counter[str]) -> dict[str, int]:
    """Counts of sites under the words for what becomes of them."""
    uses = {words: verdicts[verdict] for verdict, words in _USES.items()}
    uses["left out"] = verdicts.total() - sum(uses.values())
    return {words: count for words, count in uses.items() if count}


def tally(db: Session, collection: Collection) -> list[str]:
    """How the collection's sites stand, for the end of a report."""
    counts = _count_verdicts(db, collection)
    uses = ", ".join(f"{count:,} {use}" for use, count in by_use(counts).items())
    notes = [f"Sites in the collection: {uses or 'none'}."]
    if counts[Inclusion.LANGUAGE] or counts[Inclusion.TOO_LITTLE]:
        notes.append("Sites that are short or in another language can still be catalogued.")
    ours = select(func.count()).where(Site.collection_id == collection.id)
    if lapsed := db.scalar(ours.where(Site.lapsed != "")):
        notes.append(
            f"Sites that are gone, parked or taken over: {lapsed:,}. Earlier captures are used."
        )
    return notes


def mentioning(words: str) -> ColumnElement[bool]:
    """For sites whose title, key, address or description has each of the words."""
    wording = Site.title + " " + Site.key + " " + Site.url + " " + Site.description
    wanted = words.replace("\0", " ").split()
    return and_(true(), *(wording.icontains(word, autoescape=True) for word in wanted))


def search_sites(collection: Collection, words: str = "", show: str = "") -> Select[Any]:
    """`show` is a verdict, "left-out" (not catalogued), "lapsed", or a language, as "in-fr"."""
    found = select(Site).where(Site.collection_id == collection.id, mentioning(words))
    if show == "left-out":
        return found.where(Site.verdict.not_in(_USES))
    if show.startswith("in-") and show[3:].isalpha():
        return found.filter_by(language=show[3:])
    if show == "lapsed":
        return found.where(Site.lapsed != "")
    return found.filter_by(verdict=show) if show in set(Inclusion) else found


def all_sites(db: Session, collection: Collection) -> Sequence[Site]:
    return db.scalars(select(Site).filter_by(collection_id=collection.id).order_by(Site.id)).all()


def find_site(db: Session, collection: Collection, name: str) -> Site:
    """By its key, a key that it took over in a merge, or an address within it."""
    directory = Directory(db, collection)
    url = web_address(name)
    site_id = directory.by_key(name) or (url and directory.at_address(url))
    if not site_id:
        raise NotFoundError(f"“{collection.name}” has no site “{name}”.")
    return db.get_one(Site, site_id)


def described(site: Site) -> dict[str, Any]:
    return {
        "site": site.key,
        "title": site.title,
        "url": site.url or None,
        "pages": site.page_count,
        "words": site.word_count,
        "language": site.language or None,
        "included": site.included,
        "reason": site.reason or None,
        "in_scope": site.in_scope,
        "first_capture": iso(site.first_capture),
        "last_capture": iso(site.last_capture),
        "lapsed": iso(site.lapsed),
        "description": site.description,
    }


def modelled_text(db: Session, collection: Collection, site: Site) -> list[dict[str, Any]]:
    """For a site that is left out, the text that would be modelled if it were not."""
    kept = select(Page.url, Page.title, Page.digest).filter_by(site_id=site.id, included=True)
    pages = db.execute(kept.order_by(Page.id)).all()
    texts = texts_of(db, collection, (page.digest for page in pages))
    return [
        {"url": page.url or None, "title": page.title or None, "text": text}
        for page, text in zip(pages, texts, strict=True)
    ]


def removed_text(found: str, modelled: str) -> list[str]:
    """The lines, and the ends of lines, that cleaning took from a page."""
    kept = modelled.split("\n")
    whole, removed = set(kept), []
    for line in found.split("\n"):
        if line not in whole:
            for end in filter(None, {kept[0], kept[-1]}):
                line = line.replace(end, " … ")
            removed.append(line.strip())
    return removed
