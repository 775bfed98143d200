"""Names the site of a page that came as a file on its own, so that it overwrites no other."""

from dataclasses import replace
from itertools import count

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.sites.directory import Directory
from app.sites.models import Page
from app.sites.reading.entries import Capture
from app.sites.staging import identity_of
from app.sites.texts import digest_of, texts_of

_ANY_SITES = ("index", "default", "home", "main", "page", "untitled")  # names that tell none apart


class LooseNames:
    """A file's name is its site's. Another page in a file of that name becomes "index (2)"."""

    def __init__(self, db: Session, collection: Collection) -> None:
        self._db, self._collection = db, collection
        self._directory = Directory(db, collection)
        self._given: dict[tuple[str, str], str] = {}  # in this import: by name and path, a digest

    def named(self, page: Capture) -> Capture:
        names = (page.site if number == 1 else f"{page.site} ({number})" for number in count(1))
        name = next(name for name in names if self._may_take(name, page))
        self._given[name, page.path] = digest_of(page.text)
        return replace(page, site=name)

    def _may_take(self, name: str, page: Capture) -> bool:
        if given := self._given.get((name, page.path)):
            return given == digest_of(page.text)
        if (site_id := self._directory.by_key(name)) is None:
            return True
        at_its_path = {"site_id": site_id, "identity": identity_of(page.path)}
        held = self._db.execute(
            select(Page.title, Page.found_digest).filter_by(**at_its_path)
        ).first()
        if held is None or (held.title == page.title and page.site.lower() not in _ANY_SITES):
            return True
        [text] = texts_of(self._db, self._collection, [held.found_digest])
        return _is_revision(page.text, text)


def _is_revision(text: str, earlier: str) -> bool:
    """Whether most of the shorter one's runs of three words are in the other."""
    new, old = (set(zip(w, w[1:], w[2:], strict=False)) for w in (text.split(), earlier.split()))
    return text.split() == earlier.split() or 2 * len(new & old) > min(len(new), len(old))
