"""Reads pairs out of the headings' records, and keeps the stored ones level with them."""

import hashlib
import json
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.corpus.heading_text import field_texts, label_parts
from app.db import upsert
from app.headings.models import Heading
from app.headings.store import all_headings
from app.pairs.fields import PARTS, FieldCounts, field_weights, strengths
from app.pairs.models import Derivation
from app.text import VERSION
from app.text.analyser import Analyser
from app.text.stop_words import is_standard_stop_word

_RECORD_FIELDS = ("label", "variants", "narrower", "related", "broader", "notes", "source_notes")
_LINKED = ("narrower", "related")


class Labelled(NamedTuple):
    label: str
    uri: str | None


@dataclass(frozen=True, eq=False)
class Derived:
    """A collection's pairs before any edit. Headings are in order of id."""

    headings: Mapping[int, Labelled]
    counts: Mapping[int, FieldCounts]
    field_weights: Mapping[str, float]

    @cached_property
    def by_heading(self) -> dict[int, dict[str, float]]:
        return {h: strengths(counts, self.field_weights) for h, counts in self.counts.items()}

    @cached_property
    def by_word(self) -> dict[str, dict[int, float]]:
        found: dict[str, dict[int, float]] = {}
        for heading, words in self.by_heading.items():
            for key, strength in words.items():
                found.setdefault(key, {})[heading] = strength
        return found

    @cached_property
    def names(self) -> dict[str, list[int]]:
        """The terms that are a whole label, each with the headings that it names."""
        names: dict[str, list[int]] = {}
        for heading, counts in self.counts.items():
            if len(name := counts.get("label", ())) == 1 and self.field_weights["label"]:
                names.setdefault(next(iter(name)), []).append(heading)
        return names

    @cached_property
    def name_claims(self) -> dict[str, dict[int, float]]:
        """The claims to each term that names one heading and would go mostly to another.

        A long record thins out its own name, so by the paper's formula the best described headings
        lose theirs first. Here such a heading adds all the others' claims to its own.
        """
        mended = {}
        for key, named in self.names.items():
            claims = self.by_word[key]
            others = [claims[heading] for heading in claims if heading not in named]
            if others and max(others) >= max(claims[heading] for heading in named):
                mended[key] = claims | {h: claims[h] + sum(others) for h in named}
        return mended

    @cached_property
    def strongest(self) -> dict[int, float]:
        return {h: max(words.values(), default=1.0) for h, words in self.by_heading.items()}

    def fields_with(self, heading: int, key: str) -> list[str]:
        counts = self.counts[heading]
        return [field for field in counts if key in counts[field] and self.field_weights[field]]


def derive(heading: Heading, analyser: Analyser, kept: Container[str] = ()) -> FieldCounts:
    """Each field's terms, without stop words other than those that are `kept`."""

    def counts(key: str) -> bool:
        return key in kept or not is_standard_stop_word(key, analyser.language)

    def read(lines: Iterable[str]) -> list[str]:
        return [term.key for term in analyser.terms("\n".join(lines)) if counts(term.key)]

    texts = field_texts(heading).items()
    terms = {field: read(lines) for field, lines in texts if any(lines) and field not in _LINKED}
    own = terms.get("label", []) + terms.get("variants", [])
    terms[PARTS] = [word for key in own if " " in key for word in key.split(" ") if counts(word)]
    # Another heading counts only whole: “Authors, Exiled” does not make all authors refugees.
    for field in _LINKED:
        for label in getattr(heading, field):
            keys = read(label_parts(label, own=False))
            for key in keys:
                terms.setdefault(field if len(keys) == 1 or key in own else PARTS, []).append(key)
    return {field: Counter(keys) for field, keys in terms.items() if keys}


class _Reading(NamedTuple):
    """How records are read. Most changes to a corpus leave its `digest` as it was."""

    analyser: Analyser
    kept: set[str]
    digest: str


_readings: WeakKeyDictionary[Corpus, _Reading] = WeakKeyDictionary()
_remembered: dict[str, tuple[object, Derived]] = {}


def derived_pairs(db: Session, collection: Collection, corpus: Corpus) -> Derived:
    """Today's records, read with the phrases of `corpus`. Only changed ones are read again."""
    revision = db.scalar(select(Collection.headings_revision).where(Collection.id == collection.id))
    weights = field_weights(db, collection)
    reading = _readings.get(corpus) or _readings.setdefault(corpus, _reading(corpus))
    place, stamp = str(collection.folder()), (reading.digest, revision, weights)
    remembered = _remembered.get(place)
    if remembered is None or remembered[0] != stamp:
        headings = sorted(all_headings(db, collection), key=lambda heading: heading.id)
        labels = {heading.id: Labelled(heading.label, heading.uri) for heading in headings}
        counts = _stored_counts(db, collection, headings, reading)
        remembered = _remembered[place] = (stamp, Derived(labels, counts, weights))
    return remembered[1]


def _stored_counts(
    db: Session, collection: Collection, headings: list[Heading], reading: _Reading
) -> dict[int, FieldCounts]:
    query = select(Derivation.heading_id, Derivation.digest, Derivation.counts)
    rows = db.execute(query.where(Derivation.collection_id == collection.id))
    stored = {(heading_id, digest): counts for heading_id, digest, counts in rows}
    counts: dict[int, FieldCounts] = {}
    changed = {}
    for heading in headings:
        record = [getattr(heading, field) for field in _RECORD_FIELDS]
        digest = _digest(reading.digest, record, heading.description)
        if (heading.id, digest) in stored:
            counts[heading.id] = stored[heading.id, digest]
        else:
            counts[heading.id] = derive(heading, reading.analyser, reading.kept)
            changed[heading.id] = {"digest": digest, "counts": counts[heading.id]}
    _store(db, collection, changed)
    return counts


def _reading(corpus: Corpus) -> _Reading:
    """Joins only phrases that the pages have, so that any other falls back on its words."""
    analyser = corpus.analyser
    phrases = {key: term for key, term in analyser.phrases.items() if key in corpus.census.places}
    kept = {key for key in analyser.keys if is_standard_stop_word(key, analyser.language)}
    digest = _digest(VERSION, analyser.language, sorted(phrases), sorted(kept))
    return _Reading(Analyser([], phrases, analyser.language), kept, digest)


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def _store(db: Session, collection: Collection, rows: Mapping[int, Mapping[str, object]]) -> None:
    new = upsert(db, Derivation.__table__)
    renewed = {"digest": new.excluded.digest, "counts": new.excluded.counts}
    for ids in batches(rows, 500):
        # A heading may have been removed while its record was read.
        present = db.scalars(select(Heading.id).where(Heading.id.in_(ids)))
        values = [{"collection_id": collection.id, "heading_id": h, **rows[h]} for h in present]
        if values:
            db.execute(
                new.on_conflict_do_update(index_elements=["heading_id"], set_=renewed), values
            )
            db.commit()
