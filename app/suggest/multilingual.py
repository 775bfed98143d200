"""Whether a collection needs the model for languages other than English, and whether it has it."""

from sqlalchemy import select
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


def prepare(db: Session, collection: Collection, progress: Progress) -> None:
    """Fetches the model if it is needed. Without it, the sites in English lose nothing."""
    others = select(Site.id).where(
        state.is_suggested_for(collection), Site.language.not_in(["", ENGLISH])
    )
    found = _UNWANTED
    if collection.language != ENGLISH or db.scalar(others.limit(1)):
        try:
            aligned_encoder(progress)
            found = _UNWANTED | {"model": settings().multilingual_model}
        except ModelUnavailableError as error:
            found = _UNWANTED | {"problem": str(error)}
    if found != (before := _stored(collection)):
        if found["model"] != before["model"]:
            state.forget(collection, "reading", "survey", "rankings")
        state.save(collection, "multilingual", found)


def encoder_of(collection: Collection) -> Encoder | None:
    return aligned_encoder() if _stored(collection)["model"] else None


def problem_of(collection: Collection) -> str:
    """Why its sites in other languages were read for their words alone, if they were."""
    return _stored(collection)["problem"]


def _stored(collection: Collection) -> dict[str, str]:
    return state.load(collection, "multilingual") or _UNWANTED
