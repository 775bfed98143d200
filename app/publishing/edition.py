"""All that may be published, copied out of the database.

The pages are written from this alone, so what is not named here cannot reach the public.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Self

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import accepted, in_order, strings_of
from app.cataloguing.models import Decision, Origin
from app.collections.models import Collection
from app.coverage.change import periods_of, subject_topics
from app.coverage.holdings import by_number
from app.errors import ConflictError
from app.headings.labels import search_key
from app.headings.models import Heading
from app.metadata.describing import Description, descriptions
from app.metadata.elements import ELEMENTS
from app.publishing.choices import Choices, may_be_shown, withheld_ids
from app.publishing.parts import OPENING, Entry, Listing, PublicHeading, Theme, first_words
from app.runs.clouds.layout import MOST_WORDS
from app.runs.finished import open_run
from app.runs.store import current_run
from app.runs.topics import topics_of
from app.search.facets import Facets
from app.search.places import accepted_places, with_larger
from app.sites.models import Site
from app.sites.texts import first_texts
from app.subjects.jurisdictions import direct_form

FACTS = ("creator", "contributor", "publisher", "date", "genre", "collector", "relation", "rights")


@dataclass
class Edition:
    choices: Choices
    title: str
    entries: dict[int, Entry]  # by the site's id, in order of title
    subjects: list[PublicHeading] = field(default_factory=list)
    themes: list[Theme] = field(default_factory=list)
    facets: dict[str, list[Listing]] = field(default_factory=dict)  # by name, where it has values

    @classmethod
    def of(cls, db: Session, collection: Collection, choices: Choices) -> Self:
        wanted = [] if choices.unchecked else [Decision.origin != Origin.BULK]
        query = select(Decision, Heading).join(Heading).where(*accepted(collection), *wanted)
        decided = db.execute(in_order(query)).all()
        having = {decision.site_id for decision, _ in decided}
        withheld = set(withheld_ids(db, collection))
        sites = [
            site
            for site in db.scalars(select(Site).where(may_be_shown(collection)))
            if site.id not in withheld and (choices.sites == "all" or site.id in having)
        ]
        if not sites:
            lack = "no sites with a heading" if choices.sites == "catalogued" else "no sites"
            raise ConflictError(f"“{collection.name}” has {lack} to publish.")
        entries = map(_entry, descriptions(db, collection, sites))
        by_title = sorted(entries, key=lambda entry: (search_key(entry.title), entry.id))
        edition = cls(choices, choices.title or collection.name, {one.id: one for one in by_title})
        edition._add_subjects([(decision, heading) for decision, heading in decided])
        places = accepted_places(db, collection, *wanted)
        edition._add_named(
            "Place", lambda one: map(direct_form, with_larger(places.get(one.id, ())))
        )
        edition._add_named("Language", lambda one: one.languages)
        edition._add_years(db, collection)
        if choices.text != "none":
            for entry in by_title:
                entry.opening = first_words(
                    "".join(first_texts(db, collection, entry.id, 1)), OPENING
                )
        if choices.topics != "none":
            edition.themes = list(edition._themes(db, collection, withheld))
        return edition

    def _add_subjects(self, decided: list[tuple[Decision, Heading]]) -> None:
        subjects: dict[int, PublicHeading] = {}
        sites = defaultdict(set)
        for decision, heading in decided:
            if entry := self.entries.get(decision.site_id):
                subject = subjects.setdefault(heading.id, PublicHeading.of(heading))
                is_unchecked = decision.origin == Origin.BULK
                entry.subjects += [
                    (subject, s, is_unchecked) for s in strings_of(decision, heading)
                ]
                sites[heading.id].add(entry.id)
        for heading_id, subject in subjects.items():
            subject.entries = self._listed(sites[heading_id])
        self.subjects = sorted(subjects.values(), key=lambda one: search_key(one.label))

    def _add_named(self, facet: str, names: Callable[[Entry], Iterable[str]]) -> None:
        sites = defaultdict(set)
        for entry in self.entries.values():
            for name in names(entry):
                sites[name].add(entry.id)
        self._add_facet(facet, {name: sites[name] for name in sorted(sites, key=search_key)})

    def _add_years(self, db: Session, collection: Collection) -> None:
        periods = periods_of(by_number(Facets(db, collection).year, self.entries))
        self._add_facet("Captured", {one.name: one.sites for one in periods if one.sites})

    def _add_facet(self, name: str, values: dict[str, set[int]]) -> None:
        for value, site_ids in values.items():
            listing = Listing.of(name, value, self._listed(site_ids))
            self.facets.setdefault(name, []).append(listing)
            for entry in listing.entries:
                entry.facets.setdefault(name, []).append(listing)

    def _listed(self, site_ids: set[int]) -> list[Entry]:
        return sorted((self.entries[one] for one in site_ids), key=lambda one: one.order)

    def _themes(self, db: Session, collection: Collection, withheld: set[int]) -> Iterator[Theme]:
        if (run := current_run(db, collection)) is None:
            return
        finished = open_run(run)
        site_ids, assigned = finished.snapshot.site_ids, finished.assigned()
        for topic in subject_topics(topics_of(db, run).values()):
            is_reviewed = topic.note.is_review or topic.is_named
            row = finished.row(topic.number)
            own = assigned[:, row]
            shares = dict(zip(site_ids[own].tolist(), finished.site_shares[own, row], strict=True))
            shown = sorted(shares.keys() & self.entries.keys(), key=lambda one: -shares[one])
            # A topic that is mostly of withheld sites would give their words away.
            gives_away = 2 * sum(shares.get(one, 0) for one in withheld) >= sum(shares.values())
            if shown and not gives_away and (is_reviewed or self.choices.topics == "all"):
                words = finished.top_words(topic.number, MOST_WORDS)
                theme = Theme(
                    f"topics/{topic.number}",
                    topic.title,
                    [self.entries[one] for one in shown],
                    [(finished.written(word), weight) for word, weight in words],
                )
                for entry in theme.entries:
                    entry.themes.append(theme)
                yield theme


def _entry(about: Description) -> Entry:
    return Entry(
        id=about.site.id,
        title=about["title"],
        description=about["description"],
        url=about["url"],
        is_dead=bool(about.site.lapsed),
        archived=about.archived,
        language_tag=about.site.language,
        languages={one.name: one.short_code for one in about.languages},
        facts={ELEMENTS[name].label: about.all(name) for name in FACTS if about.all(name)},
    )
