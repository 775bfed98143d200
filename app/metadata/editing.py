"""Changing a site's elements, or the collection's defaults.

What was `typed` comes by element, with several values on lines of their own.
"""

from collections.abc import Collection as Names
from collections.abc import Mapping

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import take_turn
from app.db import now
from app.errors import InputError
from app.metadata.defaults import WAYBACK, defaults_of
from app.metadata.describing import describe
from app.metadata.elements import ELEMENTS, Values
from app.metadata.models import Default, Edit
from app.metadata.wayback import wayback_prefix
from app.sites.addresses import web_address
from app.sites.cleaning.prose import one_line
from app.sites.editing import rename_site
from app.sites.models import Site

LONGEST = 5_000
DEFAULTS = (WAYBACK, *(name for name, element in ELEMENTS.items() if element.has_default))


def edit_site(
    db: Session,
    collection: Collection,
    site: Site,
    typed: Mapping[str, str],
    author: str,
    restored: Names[str] = (),
) -> int:
    """`restored` names the edits to take back. Gives the number of elements that changed."""
    take_turn(db, collection)
    db.refresh(site)
    held = describe(db, collection, site)
    changes = _changes(typed, {name: held.all(name) for name in ELEMENTS})
    edits: dict[str, list[str] | None] = {name: None for name in restored if name in ELEMENTS}
    edits |= changes
    if changes.keys() & {"title", "description"}:
        title = "".join(changes.get("title", held.all("title")))
        rename_site(site, title, "".join(changes.get("description", [site.description])))
    for name, texts in edits.items():
        # The site itself holds these two, so that its own page and its record cannot differ.
        stored = None if texts and name in ("title", "description") else texts
        db.merge(Edit(site_id=site.id, element=name, texts=stored, author=author, edited_at=now()))
    db.flush()
    return len(edits)


def edit_defaults(db: Session, collection: Collection, typed: Mapping[str, str]) -> int:
    take_turn(db, collection)
    held = defaults_of(db, collection)
    changes = _changes(typed, {name: held.get(name, []) for name in DEFAULTS})
    for name, texts in changes.items():
        db.merge(Default(collection_id=collection.id, element=name, texts=texts))
    db.flush()
    return len(changes)


def _changes(typed: Mapping[str, str], held: Values) -> Values:
    changes = {}
    for name, text in typed.items():
        if name not in held:
            raise InputError(f"“{name[:50]}” is not one of {', '.join(held)}.")
        current = _lines(name, "\n".join(held[name]))
        if _lines(name, text) != current and (texts := _checked(name, text)) != current:
            changes[name] = texts
    return changes


def _lines(name: str, text: str) -> list[str]:
    lines = text.splitlines() if name in ELEMENTS and ELEMENTS[name].repeats else [text]
    return list(dict.fromkeys(filter(None, (one_line(line, len(line)) for line in lines))))


def _checked(name: str, text: str) -> list[str]:
    if len(text) > LONGEST:
        raise InputError(f"Keep this to {LONGEST:,} characters.", field=name)
    texts = _lines(name, text)
    if name == WAYBACK:
        return list(map(wayback_prefix, texts))
    if name == "url" and texts:
        if not (url := web_address(texts[0])):
            raise InputError("This is not a web address.", field=name)
        return [url]
    return texts
