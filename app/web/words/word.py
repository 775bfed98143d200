"""One word's page."""

from typing import Annotated

from fastapi import Query, Request, Response

from app.corpus.passages import corpus_passages
from app.corpus.vocabulary import sites_using, vocabulary_of
from app.errors import InputError, NotFoundError
from app.http.access import Db, Here, collection_router
from app.http.responses import render
from app.pairs.curated import curated_pairs
from app.pairs.history import recent_changes
from app.pairs.listing import pairs_of_word
from app.pairs.terms import LONGEST_TERM, read_term
from app.pairs.weights import share_of_none
from app.web.listing import Listing
from app.web.words.preparing import Prepared

router = collection_router()

SITES_SHOWN = 6


@router.get("/words/{word}")
def show(
    request: Request, db: Db, here: Here, prepared: Prepared, listing: Listing, word: str
) -> Response:
    if (corpus := prepared.corpus) is None:
        return render(request, "words/word.html", prepared=prepared, title=word)
    try:
        key, term = read_term(corpus.analyser, word)
    except InputError as error:
        raise NotFoundError(str(error)) from error
    pairs = pairs_of_word(curated_pairs(db, here, corpus, [key]), corpus, key)
    column = corpus.analyser.columns.get(key)
    return render(
        request,
        "words/word.html",
        prepared=prepared,
        title=term,
        word=vocabulary_of(db, here, corpus).word(key, term),
        shown=listing.of_list(pairs, {"weight": lambda pair: pair.weight}, "-weight"),
        unlabelled=share_of_none(pair.weight for pair in pairs),
        sites=[] if column is None else sites_using(db, corpus, column, SITES_SHOWN),
        changes=recent_changes(db, here, keys=[key]),
    )


@router.get("/fragments/word/passages")
def passages(
    request: Request,
    db: Db,
    here: Here,
    prepared: Prepared,
    word: Annotated[str, Query(max_length=LONGEST_TERM)],
) -> Response:
    corpus = prepared.required_corpus
    found = corpus_passages(db, here, corpus, dict.fromkeys(corpus.analyser.find_all(word), 1))
    return render(request, "words/passages_fragment.html", found=found)
