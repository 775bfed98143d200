"""Brings the multilingual model's vectors into the English model's space.

So text in any language can be looked up in the one index of a vocabulary. The map is the rotation
that best lays one model's vectors of the most used headings on the other's (orthogonal Procrustes).
A rotation keeps the cosines among the multilingual model's own vectors as they were.
"""

import threading
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from app.batching import batches
from app.embeddings.encoder import Encoder, encoder
from app.embeddings.multilingual import ENGLISH, multilingual_encoder
from app.errors import UnavailableError
from app.files.storing import load_arrays, save_arrays
from app.jobs.progress import Progress
from app.settings import cache_folder
from app.vectors import unit
from app.vocabulary.index import PART, lcsh_index
from app.vocabulary.natural_order import spoken

LABELS = PART
STAGE = "Preparing the model for other languages, which is done only once"

_aligned: dict[tuple[Encoder, Encoder], "AlignedEncoder"] = {}
_aligning = threading.Lock()


class AlignedEncoder(Encoder):
    def __init__(self, model: Encoder, english: Encoder, rotation: np.ndarray) -> None:
        self.name, self.dimensions = f"{english.name} for {model.name}", english.dimensions
        self._model, self._english, self._rotation = model, english, rotation

    @property
    def for_labels(self) -> Encoder:
        return self._english

    def encode(self, texts: Sequence[str], together: int = 1) -> np.ndarray:
        return unit(self._model.encode(texts, together) @ self._rotation)


def encoder_for(language: str, progress: Progress | None = None) -> Encoder:
    """A model that reads this language. All give vectors in one space.

    Raises `ModelUnavailableError`.
    """
    return encoder(progress) if language == ENGLISH else aligned_encoder(progress)


def aligned_encoder(progress: Progress | None = None) -> AlignedEncoder:
    pair = multilingual_encoder(progress), encoder(progress)
    with _aligning:
        if pair not in _aligned:
            _aligned[pair] = AlignedEncoder(*pair, _rotation(*pair, progress or Progress()))
        return _aligned[pair]


def _rotation(model: Encoder, english: Encoder, progress: Progress) -> np.ndarray:
    path = cache_folder("vocabulary", english.file_name) / f"from-{model.file_name}.npz"
    with suppress(UnavailableError):
        return load_arrays(path, 1)["rotation"]
    index, theirs = lcsh_index(english), []
    index.build(progress, LABELS)
    for number, labels in enumerate(batches(index.labels[:LABELS], 512)):
        progress.update(STAGE, 512 * number, LABELS)
        theirs.append(model.encode([spoken(label) for label in labels], together=64))
    overlap = np.vstack(theirs).T @ index.vectors(range(LABELS))
    left, _, right = np.linalg.svd(overlap, full_matrices=False)
    save_arrays(path, {"rotation": left @ right}, 1)
    return left @ right
