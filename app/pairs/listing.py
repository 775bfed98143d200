"""Pairs one by one, with where each came from: for a heading, for a word, and for download."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.corpus import Corpus
from app.corpus.rules import is_stopped, word_choices
from app.headings.models import Heading
from app.pairs.curated import Curated, curated_pairs, load_edits
from app.pairs.derivation import derived_pairs
from app.pairs.fields import FIELDS
from app.pairs.meaning.findings import NOTHING, FindingsFile
from app.pairs.meaning.pairing import amended, catalogued_words, dismissed_words
from app.pairs.models import PairEdit
from app.pairs.weights import Edit, share_of_none

COLUMNS = ("word", "heading", "weight", "uri", "origin", "blocked")
_UNEDITED = Edit("")


class Pair(NamedTuple):
    key: str
    word: str
    heading_id: int
    label: str
    weight: float
    strength: float  # in the heading's vector
    sharers: int  # the other headings that have the word
    fields: list[str]
    edit: Edit

    @property
    def origin(self) -> str:
        """The fields that give it, or what was done to it and by whom."""
        edit = self.edit
        # A blocked pair weighs nothing, but has its pinned weight again once it is unblocked.
        pinned = f"set to {edit.weight}" if edit.blocked else "set"
        done = {"added": edit.added, pinned: edit.weight is not None, "blocked": edit.blocked}
        verbs = " and ".join(verb for verb, is_so in done.items() if is_so)
        return f"{verbs} by {edit.credit}" if verbs else self.field_names

    @property
    def field_names(self) -> str:
        return "; ".join(FIELDS[field].name for field in self.fields)


def pairs_of_word(
    curated: Curated, corpus: Corpus, key: str, only: int | None = None
) -> list[Pair]:
    """Heaviest first, and blocked ones last. `only` picks one heading."""
    weights, strengths, edits = curated.weights(key), curated.strengths(key), curated.edits_of(key)
    spelled = next((edit.word for edit in edits.values()), key)
    pairs = [
        Pair(
            key=key,
            word=corpus.analyser.phrases.get(key, spelled),
            heading_id=heading,
            label=curated.derived.headings[heading].label,
            weight=weights.get(heading, 0.0),
            strength=strengths.get(heading, 0.0),
            sharers=len(weights) - (heading in weights),
            fields=curated.derived.fields_with(heading, key),
            edit=edits.get(heading, _UNEDITED),
        )
        for heading in weights.keys() | edits.keys()
        if only in (None, heading)
    ]
    return sorted(pairs, key=lambda pair: (pair.edit.blocked, -pair.weight, pair.heading_id))


def pairs_of_heading(
    db: Session, collection: Collection, corpus: Corpus, heading: Heading
) -> list[Pair]:
    """The label's words, added ones, then the strongest: an order that a new weight keeps."""
    derived = derived_pairs(db, collection, corpus)
    own = derived.by_heading.get(heading.id, {})
    keys = {*own, *db.scalars(select(PairEdit.key).filter_by(heading_id=heading.id))}
    curated = Curated(derived, load_edits(db, collection, keys))
    pairs = [pair for key in keys for pair in pairs_of_word(curated, corpus, key, heading.id)]
    return sorted(
        pairs, key=lambda p: ("label" not in p.fields, bool(p.fields), -own.get(p.key, 0), p.word)
    )


def leading_words(
    db: Session, collection: Collection, corpus: Corpus, heading_ids: Sequence[int]
) -> dict[int, list[str]]:
    """Each heading's words in a recommended run: those that weigh most in its vector first."""
    derived, columns = derived_pairs(db, collection, corpus), corpus.analyser.columns
    keys = {heading: set(derived.by_heading.get(heading, ())) for heading in heading_ids}
    edited = select(PairEdit.heading_id, PairEdit.key).where(PairEdit.heading_id.in_(heading_ids))
    for heading, key in db.execute(edited):
        keys[heading].add(key)
    findings = FindingsFile(collection).of_headings(keys.keys() & derived.headings.keys())
    catalogued = catalogued_words(db, collection)
    for heading in keys:
        keys[heading].update(findings.get(heading, NOTHING).words, catalogued.get(heading, ()))
    curated = Curated(derived, load_edits(db, collection, set().union(*keys.values())))
    curated = amended(curated, findings, catalogued, dismissed_words(db, collection))

    def ranked(heading: int) -> list[str]:
        found = [
            (-strength * corpus.idf[columns[key]], corpus.analyser.term(key))
            for key in keys[heading]
            if key in columns and (strength := curated.strengths(key).get(heading))
        ]
        return [term for _, term in sorted(found)]

    return {heading: ranked(heading) for heading in heading_ids}


def heading_vector(pairs: Iterable[Pair], corpus: Corpus) -> dict[int, float]:
    """One heading's strengths times idf, by place in the vocabulary."""
    columns = corpus.analyser.columns
    found = {columns[pair.key]: pair.strength for pair in pairs if pair.key in columns}
    return {word: strength * corpus.idf[word] for word, strength in found.items() if strength}


def listed_pairs(
    db: Session, collection: Collection, corpus: Corpus, word: str | None = None
) -> Iterator[dict[str, object]]:
    """The labelled words of the vocabulary, or one. A heading of None is the share of "none"."""
    analyser = corpus.analyser
    keys = None if word is None else [analyser.key(word)]
    curated = curated_pairs(db, collection, corpus, keys)
    for key in analyser.keys if keys is None else analyser.columns.keys() & keys:
        pairs = [pair for pair in pairs_of_word(curated, corpus, key) if pair.weight]
        for pair in pairs:
            yield {"word": pair.word, "heading": pair.label, "weight": pair.weight}
        if pairs and (rest := share_of_none(pair.weight for pair in pairs)):
            yield {"word": pairs[0].word, "heading": None, "weight": rest}


def exported_pairs(db: Session, collection: Collection, corpus: Corpus) -> Iterator[list[object]]:
    """Rows under `COLUMNS`: the vocabulary's pairs, and those of any other word that has edits.

    A word's weights add up to 1, with its share of "none". A stop word has only its blocks.
    """
    curated, choices = curated_pairs(db, collection, corpus), word_choices(db, collection)
    for key in sorted(curated.keys & corpus.analyser.columns.keys() | curated.edits.keys()):
        stopped = is_stopped(key, choices, collection.language)
        pairs = [p for p in pairs_of_word(curated, corpus, key) if p.edit.blocked or not stopped]
        for pair in pairs:
            uri = curated.derived.headings[pair.heading_id].uri or ""
            blocked = "yes" if pair.edit.blocked else "no"
            yield [pair.word, pair.label, pair.weight, uri, pair.origin, blocked]
        weights = [pair.weight for pair in pairs if not pair.edit.blocked]
        if weights and (rest := share_of_none(weights)):
            yield [pairs[0].word, "", rest, "", "", "no"]
