"""The pair editor, which is the main column of a heading's page."""

from typing import Annotated, Any, Literal

from fastapi import Form, Request, Response
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.collections.store import owned
from app.corpus.passages import corpus_passages
from app.corpus.rules import Choice
from app.corpus.vocabulary import vocabulary_of
from app.headings.models import Heading
from app.http.access import Db, Here, collection_router
from app.http.responses import redirect, render
from app.pairs import editing
from app.pairs.candidates import dismiss
from app.pairs.heading_words import words_of_heading
from app.pairs.history import recent_changes
from app.pairs.jobs import FIND_WORDS
from app.pairs.listing import heading_vector, pairs_of_heading
from app.pairs.upkeep import FINDING, backlog
from app.pairs.word_editing import choose_words
from app.web.headings.picking import Picked
from app.web.listing import Listing
from app.web.words.forms import Editing, Words, changed
from app.web.words.preparing import Preparation, Prepared

router = collection_router()

CANDIDATES_SHOWN = 8

Action = Literal["add", "weigh", "block", "unblock", "reset", "stop", "dismiss"]
Typed = Annotated[str, Form()]

_PLAIN_ACTIONS = {
    "block": editing.block_words,
    "unblock": editing.unblock_words,
    "reset": editing.reset_words,
    "dismiss": dismiss,
}


def editor_context(
    db: Session, collection: Collection, heading: Heading, prepared: Preparation, listing: Listing
) -> dict[str, Any]:
    """What `pairs/editor.html` needs, besides `heading`."""
    if (corpus := prepared.corpus) is None:
        return {"prepared": prepared, "finding": None}
    vocabulary = vocabulary_of(db, collection, corpus)
    found = words_of_heading(db, collection, corpus, heading, CANDIDATES_SHOWN)
    pairs = found.pairs
    rows = [(pair, vocabulary.word(pair.key, pair.word)) for pair in pairs]
    listed = [row for row in rows if row[1].occurrences or not row[0].edit.is_empty]
    places = {pair.key: place for place, pair in enumerate(pairs)}
    orders = {
        "origin": lambda row: places[row[0].key],
        "word": lambda row: row[0].word,
        "weight": lambda row: row[0].weight,
        "occurrences": lambda row: row[1].occurrences,
    }
    return {
        "prepared": prepared,
        "words": listing.of_list(listed, orders, "origin"),
        "absent": [pair.word for pair, word in rows if not word.occurrences and pair.edit.is_empty],
        "candidates": found.candidates,
        "automatic": [(one, vocabulary.word(one.key, one.word)) for one in found.automatic],
        "other_senses": found.other_senses,
        "finding": backlog(db, collection, FIND_WORDS),
        "changes": recent_changes(db, collection, heading_id=heading.id, keys=places),
    }


@router.post("/pairs/headings/{heading_id:int}")
def edit(
    request: Request,
    db: Db,
    here: Here,
    editor: Editing,
    heading_id: int,
    words: Words,
    do: Annotated[Action, Form()],
    weight: Typed = "",
) -> Response:
    heading = owned(db, here, Heading, heading_id)
    if do == "stop":
        return changed(request, choose_words(db, here, words, editor, Choice.STOP))
    if do in _PLAIN_ACTIONS:
        return changed(request, _PLAIN_ACTIONS[do](db, here, heading, words, editor))
    act = editing.add_words if do == "add" else editing.set_weight
    pinned = editing.read_weight(weight) if weight.strip() else None
    return changed(request, act(db, here, heading, words, editor, pinned))


@router.post("/pairs/add")
def add_to_picked(
    request: Request, db: Db, here: Here, editor: Editing, heading: Picked, words: Words
) -> Response:
    return changed(request, editing.add_words(db, here, heading, words, editor))


@router.post("/pairs/block")
def block_everywhere(
    request: Request, db: Db, here: Here, editor: Editing, prepared: Prepared, words: Words
) -> Response:
    corpus = prepared.required_corpus
    return changed(request, editing.block_everywhere(db, here, corpus, words, editor))


@router.post("/pairs/find")
def find_again(request: Request, db: Db, here: Here) -> Response:
    FINDING.start(db, here)
    return redirect(request)


@router.get("/fragments/heading/{heading_id:int}/passages")
def passages(request: Request, db: Db, here: Here, prepared: Prepared, heading_id: int) -> Response:
    corpus = prepared.required_corpus
    pairs = pairs_of_heading(db, here, corpus, owned(db, here, Heading, heading_id))
    found = corpus_passages(db, here, corpus, heading_vector(pairs, corpus))
    return render(request, "words/passages_fragment.html", found=found)
