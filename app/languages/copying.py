"""Gives the sites of another language topics of their own, in a collection of that language.

Topics are made of words, so a run reads one language. The copy has everything that any collection
has: its own stop words, runs and verdicts.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from app.accounts.models import Membership
from app.batching import batches
from app.collections.languages import LANGUAGES
from app.collections.models import Collection
from app.collections.store import LONGEST_NAME, all_collections, create_collection, slug_of
from app.errors import InputError
from app.headings.store import add_headings, all_headings
from app.sites.cleaning.language import language_name
from app.sites.importing import add_entries
from app.sites.models import LanguageCollection, Page, Site
from app.sites.reading.entries import Capture, Origin
from app.sites.texts import texts_of
from app.sites.write_lock import AS_LONG_AS_IT_TAKES, write_lock

LEAST_SITES = 5


class Language(NamedTuple):
    code: str
    sites: int
    words: int
    copy: Collection | None

    @property
    def name(self) -> str:
        return language_name(self.code)

    @property
    def obstacle(self) -> str:
        """Why its topics cannot be found, if they cannot."""
        if self.code not in LANGUAGES:
            return f"Aboutness cannot yet divide {self.name} into words."
        if self.sites < LEAST_SITES:
            return f"Topics need {LEAST_SITES} sites or more."
        return ""


def other_languages(db: Session, collection: Collection) -> list[Language]:
    """Those with the most sites first."""
    tally = select(Site.language, func.count(), func.sum(Site.word_count))
    tally = tally.where(Site.collection_id == collection.id, Site.in_scope)
    tally = tally.where(Site.language.not_in(["", collection.language])).group_by(Site.language)
    made = select(LanguageCollection.language, Collection).filter_by(collection_id=collection.id)
    made = made.join(Collection, Collection.id == LanguageCollection.copy_id)
    copies = dict(db.execute(made).all())
    found = [
        Language(code, sites, words, copies.get(code)) for code, sites, words in db.execute(tally)
    ]
    return sorted(found, key=lambda one: (-one.sites, one.code))


def original_of(db: Session, collection: Collection) -> Collection | None:
    link = db.get(LanguageCollection, collection.id)
    return db.get(Collection, link.collection_id) if link else None


def collection_for(db: Session, collection: Collection, language: str) -> Collection:
    """By the language's code or name. It is made, for the same people, if there is none yet."""
    named = other_languages(db, collection)
    found = next((one for one in named if language.lower() in (one.code, one.name.lower())), None)
    if found is None:
        message = f"“{collection.name}” has no other language called “{language[:40]}”."
        raise InputError(message, field="language")
    if found.obstacle:
        raise InputError(found.obstacle, field="language")
    if found.copy:
        return found.copy
    description = f"A copy of the sites of “{collection.name}” that are in {found.name}."
    copy = create_collection(db, _free_name(db, collection, found.name), description, found.code)
    db.add(LanguageCollection(collection_id=collection.id, language=found.code, copy_id=copy.id))
    for one in db.scalars(select(Membership).filter_by(collection_id=collection.id)).all():
        db.add(Membership(user_id=one.user_id, collection_id=copy.id, role=one.role))
    db.flush()
    return copy


def _free_name(db: Session, collection: Collection, language: str) -> str:
    taken = {slug for one in all_collections(db) for slug in (one.slug, slug_of(one.name))}
    stem = f"{collection.name[: LONGEST_NAME - 30]} in {language}"
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    return next(name for name in names if slug_of(name) not in taken)


def bring_up_to_date(db: Session, copy: Collection, original: Collection) -> None:
    """Copies the text that describes each site, and any headings that the copy lacks."""
    columns = (Site.key, Site.title.label("site_title"), Page.url, Page.title, Page.captured)
    theirs = select(*columns, Page.digest).join(Page).where(Site.collection_id == original.id)
    theirs = theirs.where(Site.in_scope, Site.language == copy.language, Page.included)
    pages = db.execute(theirs.where(Page.language.in_(["", copy.language])).order_by(Page.id)).all()
    _withdraw(db, copy, original, {(page.key, page.digest) for page in pages})
    add_entries(db, copy, _captures(db, original, pages))
    held = {heading.label for heading in all_headings(db, copy)}
    records = [one.as_record() for one in all_headings(db, original) if one.label not in held]
    add_headings(db, copy, records)
    db.commit()


def _captures(db: Session, original: Collection, pages: Sequence[Any]) -> Iterator[Capture]:
    for page, text in zip(pages, texts_of(db, original, (p.digest for p in pages)), strict=True):
        named = page.key, page.site_title, page.url, page.title
        yield Capture(Origin(original.name), text, *named, captured=page.captured)


def _withdraw(
    db: Session, copy: Collection, original: Collection, wanted: set[tuple[str, str]]
) -> None:
    """Removes copied pages that the original no longer uses. Their sites, and decisions, stay."""
    keys = set(db.scalars(select(Site.key).filter_by(collection_id=original.id)))
    held = select(Site, Page.id, Page.found_digest).join(Page).where(Site.collection_id == copy.id)
    with write_lock(db, copy, AS_LONG_AS_IT_TAKES):
        gone = []
        for site, page_id, digest in db.execute(held).all():
            if site.key in keys and (site.key, digest) not in wanted:
                site.needs_cleaning = True
                gone.append(page_id)
        for batch in batches(gone, 500):
            db.execute(delete(Page).where(Page.id.in_(batch)))
