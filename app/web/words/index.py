"""The list of a collection's words."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import Form, Request, Response

from app.corpus.rules import Choice, Fate
from app.corpus.vocabulary import vocabulary_of
from app.http.access import Db, Here, collection_router
from app.http.responses import download_csv, render
from app.pairs.curated import curated_pairs
from app.pairs.word_editing import choose_words
from app.web.listing import Listing
from app.web.words.forms import Editing, Words, changed
from app.web.words.preparing import Prepared

router = collection_router()

_SHOWN = {
    "modelled": Fate.KEPT,
    "phrases": Fate.KEPT,
    "stopped": Fate.STOPPED,
    "rare": Fate.RARE,
    "common": Fate.COMMON,
    "fragments": Fate.FRAGMENT,
    "all": None,
}


@router.get("/words")
def index(
    request: Request, db: Db, here: Here, prepared: Prepared, listing: Listing, show: str = ""
) -> Response:
    if (corpus := prepared.corpus) is None:
        return render(request, "words/index.html", prepared=prepared)
    show = show if show in _SHOWN else "modelled"
    vocabulary, census = vocabulary_of(db, here, corpus), corpus.census
    orders = {
        "word": int,
        "occurrences": census.counts.tolist().__getitem__,
        "sites": census.site_counts.tolist().__getitem__,
    }
    places = vocabulary.places(_SHOWN[show], listing.q, phrases=show == "phrases")
    shown = listing.of_list(places, orders, "-occurrences")
    keys = [census.keys[place] for place in shown.rows]
    curated = curated_pairs(db, here, corpus, keys)
    return render(
        request,
        "words/index.html",
        prepared=prepared,
        vocabulary=vocabulary,
        fates={fate.name.lower(): vocabulary.terms_that_are(fate) for fate in Fate},
        show=show,
        shown=replace(shown, rows=[(vocabulary.word(key), curated.weights(key)) for key in keys]),
        headings=curated.derived.headings,
    )


@router.get("/vocabulary/download.csv")
def download(db: Db, here: Here, prepared: Prepared) -> Response:
    corpus = prepared.required_corpus
    words = map(vocabulary_of(db, here, corpus).word, corpus.census.keys)
    rows = ([word.term, word.occurrences, word.sites, word.status] for word in words)
    return download_csv("words.csv", ["word", "occurrences", "sites", "status"], rows)


@router.post("/vocabulary/choices")
def choose(
    request: Request,
    db: Db,
    here: Here,
    editor: Editing,
    words: Words,
    do: Annotated[Literal["stop", "keep", "withdraw"], Form()],
) -> Response:
    choice = None if do == "withdraw" else Choice(do)
    return changed(request, choose_words(db, here, words, editor, choice))
