"""The places, bodies and people that a site is about."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import accepted
from app.cataloguing.models import Decision, Origin
from app.collections.models import Collection
from app.headings.authority.file import authority_file
from app.headings.labels import SUBDIVIDER
from app.sites.models import Site
from app.sites.texts import first_texts
from app.subjects.gazetteer import fast_form, place_chain, place_heading
from app.subjects.jurisdictions import larger_places
from app.subjects.mentions import Weights, mentions, ranked_places
from app.subjects.named import Name, capitalised_phrases, names_among
from app.subjects.place_words import country_of_host
from app.subjects.strings import places_in

PAGES_READ, LETTERS_READ = 30, 60_000
SITES_SAMPLED = 60  # for the collection's usual countries: a share to within 13 points
LEAST_USUAL = 0.05  # so that one or two odd sites do not make a country usual
LISTED = 5
IN_TITLE = 2  # mentions' worth
LEAST_NAME_WEIGHT = 2  # so a name is in the title or the opening, or comes twice
OPENING = 300  # letters: about the first two sentences, in which a site says whose it is
_INVERTED = re.compile(r"^([^\s,]+), ([^\s,]+(?: [^\s,]+)?)$")  # a title such as "Doe, Jane"
_usual: dict[Path, tuple[int, Weights]] = {}  # by collection, with the revision of its sites


class Place(NamedTuple):
    path: str  # FAST's form: "Michigan--Detroit"
    score: float
    is_named: bool  # by the site, and not only usual in the collection

    @property
    def label(self) -> str:
        return place_heading(self.path)

    @property
    def subdivision(self) -> str:
        return SUBDIVIDER.join(part.text for part in place_chain(self.path))

    def described(self) -> dict[str, Any]:
        return {"label": self.label, "score": round(self.score, 4), "subdivision": self.subdivision}


class Gazette:
    """Reads a collection's sites for places and names.

    A site's mentions are smoothed with one more, shared among the places that are usual in the
    collection. So a site that names no place is offered its neighbours'.
    """

    def __init__(self, db: Session, collection: Collection) -> None:
        self._db, self._collection = db, collection

    def places(self, site: Site, limit: int = LISTED) -> list[Place]:
        own = self._mentions(site)
        weights = {place: own.get(place, 0) + share for place, share in self._prior.items()}
        named = {holder for place in own for holder in [place, *larger_places(place)]}
        ranked = ranked_places(own | weights)[:limit]
        return [Place(place, score, place in named) for place, score in ranked]

    def names(self, site: Site, limit: int = LISTED) -> list[Name]:
        text = self.text(site)
        phrases = _phrases(text) + capitalised_phrases(text[:OPENING].rpartition(" ")[0])
        for _ in range(IN_TITLE):
            phrases.update(capitalised_phrases(_INVERTED.sub(r"\2 \1", site.title)))
        often = [pair for pair in phrases.most_common() if pair[1] >= LEAST_NAME_WEIGHT]
        paths = (one.path for one in self.places(site, 2))
        places = dict.fromkeys(one for path in paths for one in [path, *larger_places(path)])
        with authority_file() as authority:
            return names_among(often, list(places), authority)[:limit]

    def text(self, site: Site) -> str:
        """Its description, and an equal part of each of its first pages."""
        pages = list(first_texts(self._db, self._collection, site.id, PAGES_READ))
        pages = [page[: LETTERS_READ // len(pages)] for page in pages]
        is_repeated = any(site.description in page for page in pages)
        return "\n".join(pages if is_repeated else [site.description, *pages])

    def _mentions(self, site: Site) -> Weights:
        weights = dict(_mentions(self.text(site), site.language))
        for place, count in _mentions(site.title, site.language).items():
            weights[place] = weights.get(place, 0) + IN_TITLE * count
        if country := country_of_host(_host(site)):
            weights[country] = weights.get(country, 0) + 1
        return weights

    @cached_property
    def _prior(self) -> Weights:
        """The places that cataloguers gave, and with the weight of one site those of the texts."""
        counts = dict(self._usual_countries())
        for places in self._catalogued():
            for place in places:
                counts[place] = counts.get(place, 0) + 1 / len(places)
        total = max(sum(counts.values()), 1)
        return {place: count / total for place, count in counts.items()}

    def _catalogued(self) -> Sequence[set[str]]:
        query = select(Decision.site_id, Decision.subdivisions).where(*accepted(self._collection))
        by_site: dict[int, set[str]] = {}
        for site_id, chains in self._db.execute(query.where(Decision.origin != Origin.BULK)):
            for chain in chains:
                by_site.setdefault(site_id, set()).update(map(fast_form, places_in(chain)))
        return list(by_site.values())

    def _usual_countries(self) -> Weights:
        """The share of a spread of sites that each country leads in."""
        key, revision = self._collection.folder(), self._collection.sites_revision
        if key not in _usual or _usual[key][0] != revision:
            ours = select(Site.id).where(
                Site.collection_id == self._collection.id, Site.page_count > 0
            )
            ids = self._db.scalars(ours.order_by(Site.id)).all()
            spread = ids[:: max(len(ids) // SITES_SAMPLED, 1)]
            sites = self._db.scalars(select(Site).where(Site.id.in_(spread))).all()
            firsts = [place for one in sites for place, _ in ranked_places(self._mentions(one))[:1]]
            leading = Counter([place, *larger_places(place)][-1] for place in firsts)
            shares = {country: count / len(firsts) for country, count in leading.items()}
            usual = {at: share for at, share in shares.items() if share >= LEAST_USUAL}
            _usual[key] = revision, usual
        return _usual[key][1]


def _host(site: Site) -> str:
    try:
        return urlsplit(site.url).hostname or ""
    except ValueError:
        return ""


# The desk asks about one site again after every decision.
_mentions = lru_cache(maxsize=64)(mentions)
_phrases = lru_cache(maxsize=16)(capitalised_phrases)
