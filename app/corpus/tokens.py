"""Pages' tokens on disk, by the digest of their text, so that only new text is tokenised."""

import hashlib
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlalchemy.orm import Session

from app.collections.models import Collection
from app.corpus.packing import packed, unpacked
from app.errors import UnavailableError
from app.files.storing import load_arrays, save_arrays
from app.jobs.progress import Progress
from app.sites.texts import texts_of
from app.text import VERSION
from app.text.batches import Batch, tokenise_all

FORMAT = 1
# Long enough that a site left out by mistake, or spaCy switched off, costs nothing to bring back.
KEPT_UNUSED_SECONDS = 7 * 24 * 3600


def token_batches(
    db: Session,
    collection: Collection,
    digests: Iterable[str],
    spacy_model: str | None,
    progress: Progress,
) -> list[Batch]:
    """Batches that hold each of these texts once, and no other."""
    folder = collection.folder("corpus", "tokens")
    method = _short_digest([str(VERSION), collection.language, spacy_model or ""])
    missing = dict.fromkeys(digests)
    batches: list[Batch] = []
    shared: dict[Any, Any] = {}
    for path in sorted(folder.glob(f"{method}-*.npz")):
        progress.update("Fetching the pages that were read before")
        if (stored := _load(path)) and (batch := stored.only(missing)).digests:
            path.touch()
            batches.append(_interned(batch, shared))
            for digest in batch.digests:
                del missing[digest]
    texts = zip(missing, texts_of(db, collection, missing), strict=True)
    stage, done = "Reading pages and finding names" if spacy_model else "Reading pages", 0
    progress.update(stage, done, len(missing))
    for batch in tokenise_all(texts, collection.language, spacy_model) if missing else ():
        _save(folder / f"{method}-{_short_digest(batch.digests)}.npz", batch)
        batches.append(_interned(batch, shared))
        done += len(batch.digests)
        progress.update(stage, done, len(missing))
    _remove_unused(folder)
    return batches


def _interned(batch: Batch, shared: dict[Any, Any]) -> Batch:
    """Batches repeat the same words and names, whose copies would outweigh all the tokens."""
    keys = [shared.setdefault(key, key) for key in batch.keys]
    names = [[shared.setdefault(name, name) for name in own] for own in batch.names]
    return replace(batch, keys=keys, names=names)


def _short_digest(parts: list[str]) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def _save(path: Path, batch: Batch) -> None:
    lists = packed([batch.digests, batch.keys, batch.names])
    save_arrays(path, {"lists": lists, "ids": batch.ids, "offsets": batch.offsets}, FORMAT)


def _load(path: Path) -> Batch | None:
    try:
        arrays = load_arrays(path, FORMAT)
    except UnavailableError:
        return None  # Its texts are read again.
    digests, keys, names = unpacked(arrays["lists"])
    names = [[(key, term) for key, term in own] for own in names]
    return Batch(digests, keys, arrays["ids"], arrays["offsets"], names)


def _remove_unused(folder: Path) -> None:
    for path in folder.glob("*.npz"):
        if path.stat().st_mtime < time.time() - KEPT_UNUSED_SECONDS:
            path.unlink(missing_ok=True)
