"""The vectors of a whole vocabulary's labels, and the headings that are nearest to a vector.

They lie in the user's cache folder, in parts that are named after the labels that they hold. So
data folders share them, an interrupted job loses one part, and the most used headings come first.
"""

import fcntl
import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from app.embeddings.encoder import Encoder
from app.files.storing import replacing
from app.jobs.progress import Progress
from app.settings import cache_folder
from app.vectors import unit
from app.vocabulary.builtin import main_headings, prior_of_use
from app.vocabulary.natural_order import spoken

PART = 4_096
# A number of a unit vector is kept as a byte. At 384 dimensions none is near the bound of a third.
SCALE = 127 * 3
STAGE = "Reading the vocabulary, which is done only once"


class VocabularyIndex:
    def __init__(self, labels: Sequence[str], prior: np.ndarray, encoder: Encoder) -> None:
        self.labels, self.prior, self._encoder = labels, prior, encoder.for_labels
        folder = cache_folder("vocabulary", self._encoder.file_name)
        self._paths = [
            folder / f"{hashlib.sha256(chr(10).join(self._part(at)).encode()).hexdigest()[:24]}.npy"
            for at in range(-(-len(labels) // PART))
        ]
        self._parts: list[np.ndarray] = []

    @property
    def ready(self) -> int:
        """How many of the labels, from the first on, have their vectors."""
        parts = list(self._parts)
        for path in self._paths[len(parts) :]:
            if (part := _mapped(path)) is None:
                break
            parts.append(part)
        self._parts = parts
        return min(len(parts) * PART, len(self.labels))

    def build(self, progress: Progress, labels: int | None = None) -> None:
        """Makes the vectors of the first so many labels, or of all."""
        wanted = min(labels or len(self.labels), len(self.labels))
        while (done := self.ready) < wanted:
            progress.update(STAGE, done, wanted)
            path = self._paths[done // PART]
            with (path.parent / "lock").open("a") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)  # another process may be at the same part
                if not path.exists():
                    texts = [spoken(label) for label in self._part(done // PART)]
                    vectors = np.rint(self._encoder.encode(texts, together=64) * SCALE)
                    with replacing(path) as stream:
                        np.save(stream, vectors.clip(-127, 127).astype(np.int8))

    def vectors(self, rows: Sequence[int] | np.ndarray) -> np.ndarray:
        """Those of rows that are `ready`."""
        found = [self._parts[row // PART][row % PART] for row in rows]
        return unit(np.array(found).reshape(len(found), self._encoder.dimensions))

    def nearest(
        self, queries: np.ndarray, count: int, prior_weight: float = 0.0, among: int | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Queries × count, twice: the best rows, and their cosines plus their weighted priors.

        Only the first `among` labels are searched, or all that are ready.
        """
        rows: np.ndarray = np.zeros((len(queries), 0), np.int64)
        scores: np.ndarray = np.zeros((len(queries), 0), np.float32)
        scaled = (queries / SCALE).astype(np.float32)
        for start in range(0, min(self.ready, among or len(self.labels)), PART):
            new = scaled @ self._parts[start // PART].astype(np.float32).T
            new += prior_weight * self.prior[start : start + PART]
            # Once the list is full, few of a part's labels can enter it.
            floor = scores.min(axis=1, keepdims=True) if scores.shape[1] == count else -np.inf
            entering = np.flatnonzero((new > floor).any(axis=0))
            scores = np.hstack([scores, new[:, entering]])
            rows = np.hstack([rows, np.tile(start + entering, (len(queries), 1))])
            if scores.shape[1] > count:
                best = np.argpartition(-scores, count - 1, axis=1)[:, :count]
                rows, scores = (np.take_along_axis(one, best, axis=1) for one in (rows, scores))
        order = np.argsort(-scores, axis=1, kind="stable")
        return np.take_along_axis(rows, order, axis=1), np.take_along_axis(scores, order, axis=1)

    def _part(self, number: int) -> Sequence[str]:
        return self.labels[number * PART : (number + 1) * PART]


@cache
def lcsh_index(encoder: Encoder) -> VocabularyIndex:
    """Its rows are those of `builtin.main_headings`."""
    return VocabularyIndex(main_headings().labels, prior_of_use(), encoder)


def _mapped(path: Path) -> np.ndarray | None:
    try:
        return np.asarray(np.load(path, mmap_mode="r"))
    except FileNotFoundError:
        return None
    except (ValueError, EOFError):
        path.unlink(missing_ok=True)  # damaged, and so made again
        return None
