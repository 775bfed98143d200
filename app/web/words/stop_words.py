"""A collection's stop words."""

from fastapi import Request, Response

from app.corpus.rules import Choice, word_choices
from app.corpus.vocabulary import vocabulary_of
from app.history.log import history_mark
from app.http.access import Db, Here, SignedIn, collection_router
from app.http.responses import download, render, show_job
from app.jobs.queue import add_job, start
from app.pairs.curated import curated_pairs
from app.pairs.jobs import IMPORT_STOP_WORDS
from app.pairs.terms import read_terms
from app.pairs.word_editing import entries
from app.text.stop_words import standard_stop_words
from app.web.listing import Listing
from app.web.uploads import Upload
from app.web.words.preparing import Prepared

router = collection_router("/vocabulary")


@router.get("/stop-words")
def show(request: Request, db: Db, here: Here, listing: Listing) -> Response:
    seen = history_mark(db, here)
    choices = [row for row in word_choices(db, here).values() if listing.q.lower() in row[0]]
    return render(
        request,
        "words/stop_words.html",
        seen=seen,
        shown=listing.of_list(choices, {"word": tuple, "choice": lambda row: row[::-1]}, "word"),
        standard=sorted(standard_stop_words(here.language)),
    )


@router.get("/stop-words/preview")
def preview(request: Request, db: Db, here: Here, prepared: Prepared, words: str = "") -> Response:
    corpus = prepared.required_corpus
    terms = read_terms(here, entries(words)) if entries(words) else []
    vocabulary = vocabulary_of(db, here, corpus)
    curated = curated_pairs(db, here, corpus, [term.key for term in terms])
    rows = [(vocabulary.word(*term), len(curated.weights(term.key))) for term in terms]
    return render(request, "words/stop_words_preview.html", rows=rows, vocabulary=vocabulary)


@router.get("/stop-words.txt")
def download_list(db: Db, here: Here) -> Response:
    words = sorted(
        word for word, choice in word_choices(db, here).values() if choice == Choice.STOP
    )
    return download("stop-words.txt", "".join(f"{word}\n" for word in words), "text/plain")


@router.post("/stop-words")
def upload_list(request: Request, db: Db, here: Here, user: SignedIn, upload: Upload) -> Response:
    arguments, title = upload.arguments | {"author": user.name}, f"Import {upload.title}"
    job = add_job(db, here, IMPORT_STOP_WORDS, title, arguments, "/vocabulary/stop-words")
    return show_job(request, start(db, job))
