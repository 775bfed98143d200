"""Loads the models and tables behind the slowest pages, before a crowd asks for all at once."""

from contextlib import suppress

from sqlalchemy.orm import Session

from app.cataloguing.places_and_names import Gazette
from app.cataloguing.reviewing import advice_for
from app.cataloguing.suggesting import suggester
from app.collections.models import Collection
from app.collections.store import all_collections
from app.corpus.current import latest_corpus
from app.coverage.overview import Coverage
from app.db import session
from app.errors import AboutnessError
from app.headings.store import all_headings
from app.http.templating import templates
from app.pairs.heading_words import words_of_heading
from app.runs.clouds.layout import lay_out
from app.runs.topics import readable_run
from app.search.service import Asked, Search
from app.sites.models import Site
from app.subjects.fast import Facet, fast
from app.subjects.fields import subject_field
from app.suggest import state


def warm_up() -> None:
    """Most of what is loaded serves every collection, so one that has been read will do."""
    with suppress(AboutnessError), session() as db:
        if collection := next(filter(state.reading_of, all_collections(db)), None):
            for site_id in state.site_ids(db, collection)[:1]:
                _look_at(db, collection, db.get_one(Site, site_id))


def _look_at(db: Session, collection: Collection, site: Site) -> None:
    for name in templates.list_templates(["html"]):
        if not name.startswith("publishing/public/"):  # those have an environment of their own
            templates.get_template(name)
    for facet in Facet:
        fast(facet)
    Gazette(db, collection).places(site)
    Coverage.of(db, collection)
    if (corpus := latest_corpus(collection)) and corpus.vocabulary:
        for heading in all_headings(db, collection)[:1]:
            subject_field(heading)
            words_of_heading(db, collection, corpus, heading, 1)
        lay_out([(corpus.vocabulary[0], 1)])
    search = Search(db, collection, Asked(site.title[:100]))
    search.hits(list(search.scores)[:1])
    advice_for(db, suggester(db, collection), readable_run(db, collection), site)
