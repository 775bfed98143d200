"""The desk's search box: any heading, name, place or genre, or a whole string as it is typed."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from sqlalchemy.orm import Session

from app.cataloguing.statements import Resolved, Resolver, heading_to_add
from app.collections.models import Collection
from app.errors import InputError
from app.headings.adding import add_named, picked_heading
from app.headings.identifiers import canonical_uri, vocabulary_of
from app.headings.labels import SUBDIVIDER, label_key, search_key
from app.headings.record import HeadingRecord, Kind
from app.headings.search import search_headings
from app.headings.store import add_heading, headings_by_uri
from app.subjects.checking import shown_field
from app.subjects.fast import Facet, fast
from app.subjects.gazetteer import place_heading
from app.subjects.parsing import parse, split_string

HEADINGS, OF_EACH_FACET = 6, 2
LEAST_LETTERS = 4  # before names are searched, of which so many begin alike


def search_subjects(db: Session, collection: Collection, text: str) -> list[dict[str, Any]]:
    """What is typed in full comes first, then headings, and then places, names and genres."""
    hits = [asdict(hit) for hit in search_headings(db, collection, text, HEADINGS)]
    key = search_key(text)
    if not key or canonical_uri(text):
        return hits
    main, parts = split_string(text)
    if parts and search_key(main):
        return _with_string(text, hits)
    labels = {hit["label"] for hit in hits}
    others = _in_fast(key) if len(key) >= LEAST_LETTERS else ()
    uris = {hit["uri"] for hit in hits}
    hits += [
        one
        for one in others
        if (one["uri"] not in uris if one["uri"] else one["label"] not in labels)
    ]
    return sorted(hits, key=lambda hit: search_key(hit.get("variant") or hit["label"]) != key)


def _with_string(text: str, hits: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """One with a part in doubt may be half typed, so it is not chosen by default."""
    shown = shown_field(*parse(text))
    is_new = not all(part.settled for part in shown.parts) or not shown.parts[0].established
    detail = " ".join([shown.field.tag, *(f"${code} {part}" for code, part in shown.field.terms)])
    own = {"label": text, "detail": detail, "isNew": is_new}
    if any(hit["id"] and label_key(hit["label"]) == label_key(text) for hit in hits):
        return hits
    others = [hit for hit in hits if label_key(hit["label"]) != label_key(shown.field.text)]
    return [*others, own] if is_new else [own, *others]


def _in_fast(key: str) -> Iterator[dict[str, Any]]:
    for place in fast(Facet.PLACE).starting_with(key, OF_EACH_FACET):
        yield {"label": place_heading(place.label), "uri": None, "detail": "Place (651)"}
    for facet, detail in ((Facet.BODY, "Body (610)"), (Facet.PERSON, "Person (600)")):
        for name in fast(facet).starting_with(key, OF_EACH_FACET):
            yield {"label": name.label, "uri": None, "detail": detail}
    for genre in fast(Facet.FORM).starting_with(key, OF_EACH_FACET):
        yield {"label": genre.label, "uri": genre.uri, "detail": "Genre (655), from FAST"}


def picked_subject(
    db: Session, collection: Collection, heading_id: int | None, uri: str, label: str, author: str
) -> Resolved:
    """What the box names. Its main heading is added to the collection if it is not there."""
    is_known = bool(heading_id or (uri and headings_by_uri(db, collection, [uri])))
    if not is_known and uri and (genre := fast(Facet.FORM).find(label)) and genre.uri == uri:
        record = HeadingRecord(genre.label, uri, kind=Kind.GENRE, kind_assumed=False)
        return Resolved(add_heading(db, collection, record, author=author), ())
    # One of LC's ready-made strings is taken apart too, so that its main heading is learnt.
    is_string = SUBDIVIDER in label and vocabulary_of(uri) == "lcsh"
    if is_known or (uri and not is_string) or canonical_uri(label) or not label.strip():
        return Resolved(picked_heading(db, collection, heading_id, uri, label, author), ())
    typed = HeadingRecord(label)
    if found := Resolver(db, collection).resolve(typed):
        return found
    add_named(db, collection, [heading_to_add(typed)], author)
    if found := Resolver(db, collection).resolve(typed):
        return found
    raise InputError(
        f"Several headings are called “{label}”. Choose one from the list.", field="label"
    )
