"""Whether a collection needs the model for languages other than English, and whether it has it."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.embeddings.encoder import Encoder
from app.embeddings.model_files import ModelUnavailableError
from app.embeddings.multilingual import ENGLISH
from app.jobs.progress import Progress
from app.settings import settings
from app.sites.models import Site
from app.suggest import state
from app.vocabulary.alignment import aligned_encoder

ANY = "mul"  # ISO 639's code for many languages

_UNWANTED = {"model": "", "problem": ""}


def prepare(db: Session, collection: Collection, progress: Progress, *, in_haste: bool) -> None:
    """Fetches the model if it is needed. Without it, the sites in English lose nothing.

    A first look, `in_haste`, waits for it only if most sites need it.
    """
    is_other = func.coalesce(func.nullif(Site.language, ""), collection.language) != ENGLISH
    counts = select(func.count(), func.count().filter(is_other))
    sites, others = db.execute(counts.where(state.is_suggested_for(collection))).one()
    if in_haste and 2 * others <= sites:
        return
    found, before = _UNWANTED, _stored(collection)
    if others:
        try:
            aligned_encoder(progress)
            found = _UNWANTED | {"model": settings().multilingual_model}
        except ModelUnavailableError as error:
            found = _UNWANTED | {"problem": str(error)}
    if found != before:
        if before != _UNWANTED and found["model"] not in ("", before["model"]):
            state.forget(collection, "reading", "survey", "rankings")
        state.save(collection, "multilingual", found)


def encoder_of(collection: Collection) -> Encoder | None:
    return aligned_encoder() if _stored(collection)["model"] else None


def problem_of(collection: Collection) -> str:
    """Why its sites in other languages were read for their words alone, if they were."""
    return _stored(collection)["problem"]


def _stored(collection: Collection) -> dict[str, str]:
    return state.load(collection, "multilingual") or _UNWANTED
