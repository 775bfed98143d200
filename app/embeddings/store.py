"""A collection's vectors, each made once and kept under its text's hash and the model's name."""

import hashlib
from collections.abc import Sequence

import numpy as np

from app.batching import batches
from app.collections.models import Collection
from app.embeddings.encoder import Encoder
from app.files.cache import Cache
from app.jobs.progress import Progress

BATCH = 128  # an interrupted job loses at most this many


class VectorStore:
    def __init__(self, collection: Collection, encoder: Encoder, *, keeps: bool = True) -> None:
        self.encoder = encoder
        path = collection.folder("cache") / f"vectors-{encoder.file_name}.sqlite"
        self._cache = Cache(path, keeps=keeps)

    def vectors(
        self, texts: Sequence[str], progress: Progress | None = None, stage: str = "Reading"
    ) -> np.ndarray:
        """Texts × dimensions, at length 1. A new passage takes some 20 ms, and a label 2."""
        keys = list(map(_key, texts))
        known = self._cache.get(keys)
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        for number, batch in enumerate(batches(missing, BATCH)):
            if progress:
                progress.update(stage, number * BATCH, len(missing))
            made = self.encoder.encode([missing[key] for key in batch]).astype(np.float16)
            fresh = {key: vector.tobytes() for key, vector in zip(batch, made, strict=True)}
            self._cache.put(fresh)
            known |= fresh
        packed = np.frombuffer(b"".join(known[key] for key in keys), np.float16)
        return packed.reshape(len(texts), self.encoder.dimensions).astype(np.float32)

    def missing(self, texts: Sequence[str]) -> int:
        keys = set(map(_key, texts))
        return len(keys) - len(self._cache.get(list(keys)))


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()[:16]
