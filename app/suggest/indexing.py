"""Reads a collection and its vocabulary, and keeps the vectors. It resumes where it stopped."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.embeddings.encoder import encoder
from app.embeddings.model_files import ModelUnavailableError
from app.jobs.progress import Progress
from app.locks import holding
from app.sites.models import Site
from app.sites.passages import WORDS_A_SITE
from app.suggest import multilingual, state
from app.suggest.loading import current_list
from app.suggest.reader import FIRST_WORDS, Reader
from app.suggest.state import Reading
from app.suggest.unlisted import FIRST_LABELS, vocabulary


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
        if is_read:
            wording = select(Site.key, Site.title, Site.description, Site.language)
            for sites in batches(
                db.execute(wording.where(state.is_suggested_for(collection))), 5_000
            ):
                reader.titles(sites)
        else:
            stage = "Reading the sites" if words == FIRST_WORDS else "Reading more of each site"
            quiet = Reader(collection, reader.encoder, keeps=True)
            ids = state.site_ids(db, collection)
            for done, _ in enumerate(quiet.documents(db, collection, ids, words)):
                progress.update(stage, done, len(ids))
        reading = Reading(inputs, words, problem)
        state.save(collection, "reading", reading)
        return reading
