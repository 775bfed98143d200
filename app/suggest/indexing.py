"""Reads a collection and its vocabulary, and keeps the vectors. It resumes where it stopped."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.embeddings.encoder import encoder
from app.embeddings.model_files import ModelUnavailableError
from app.jobs.progress import Progress
from app.jobs.tasks import spread, task
from app.locks import holding
from app.sites.models import Site
from app.sites.passages import WORDS_A_SITE
from app.suggest import multilingual, state
from app.suggest.loading import current_list
from app.suggest.reader import FIRST_WORDS, Reader
from app.suggest.state import Reading
from app.suggest.unlisted import FIRST_LABELS, vocabulary

WORDS_A_TASK = 40_000  # some seconds: long beside handing a task over, and little to lose


def read_collection(
    db: Session,
    collection: Collection,
    code: str,
    progress: Progress,
    *,
    whole: bool = True,
) -> Reading:
    """`code` is the vocabulary's, if one is wanted. A first look is enough to suggest from."""
    try:
        model, problem = encoder(progress), ""
    except ModelUnavailableError as error:
        model, problem = None, str(error)
    if model:
        multilingual.prepare(db, collection, progress, in_haste=not whole)
    reader = Reader(collection, model, keeps=True, progress=progress)
    reading = _read_sites(
        db, collection, reader, WORDS_A_SITE if whole else FIRST_WORDS, problem, progress
    )
    if code:
        vocabulary(code, model, collection.language).prepare(
            progress, None if whole else FIRST_LABELS
        )
    return reading


def _read_sites(
    db: Session,
    collection: Collection,
    reader: Reader,
    words: int,
    problem: str,
    progress: Progress,
) -> Reading:
    with holding(f"reading-{collection.id}"):
        # Taken first: a change made while we read then leaves the result out of date, as it is.
        inputs, before = state.inputs_of(db, collection), state.reading_of(collection)
        if before and (before.inputs.texts, before.problem) == (inputs.texts, problem):
            words, is_read = max(words, before.words), before.words >= words
        else:
            is_read = False
        current_list(db, collection, reader)
        if not is_read:
            stage = "Reading the sites" if words == FIRST_WORDS else "Reading more of each site"
            unread = reader.unread(db, state.site_ids(db, collection), words)
            way = [collection.id, not problem, words, stage]
            parts = [[*way, ids] for ids in batches(unread, WORDS_A_TASK // words)]
            for _ in spread(db, _read_part, parts, progress, stage):
                pass
        wording = select(Site.key, Site.title, Site.description, Site.language)
        for sites in batches(db.execute(wording.where(state.is_suggested_for(collection))), 5_000):
            reader.titles(sites)
        reading = Reading(inputs, words, problem)
        state.save(collection, "reading", reading)
        return reading


@task
def _read_part(db: Session, part: list[Any], progress: Progress) -> None:
    collection_id, has_model, words, stage, ids = part
    collection = db.get_one(Collection, collection_id)
    reader = Reader(collection, encoder() if has_model else None, keeps=True)
    for done, _ in enumerate(reader.documents(db, collection, ids, words)):
        progress.update(stage, done, len(ids))
