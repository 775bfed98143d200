"""A state as plain arrays. The counts are left out, because the assignments give them."""

import zlib
from collections.abc import Mapping

import numpy as np

from app.errors import InputError
from app.sampler.corpus import Corpus
from app.sampler.guidance import Guidance
from app.sampler.kernels.simd import LANES
from app.sampler.state import State

FORMAT = 1
_PER_TOKEN = ("topics", "labels")
_VECTORS = ("homes", "numbers", "beta", "pulls")
_SCALARS = ("next_number", "alpha", "gamma", "settled")


def save(state: State) -> dict[str, np.ndarray]:
    arrays = {name: np.array(getattr(state, name)) for name in (*_VECTORS, *_SCALARS)}
    arrays |= {name: _narrowed(getattr(state, name)) for name in _PER_TOKEN}
    arrays |= {"checkpoint_format": np.array(FORMAT), "fingerprint": _fingerprint(state.corpus)}
    return arrays | state.guidance.to_arrays()


def load(corpus: Corpus, arrays: Mapping[str, np.ndarray]) -> State:
    if "checkpoint_format" not in arrays or arrays["checkpoint_format"] != FORMAT:
        raise InputError("These arrays are not a checkpoint that this version can read.")
    if not np.array_equal(arrays["fingerprint"], _fingerprint(corpus)):
        raise InputError("This checkpoint was made from other text, headings or settings.")
    fields = {name: arrays[name].item() for name in _SCALARS}
    fields |= {name: np.array(arrays[name]) for name in _VECTORS}
    fields |= {name: arrays[name].astype(np.uint32) for name in _PER_TOKEN}
    state = State(corpus, **fields, guidance=Guidance.from_arrays(arrays))
    if not _is_sound(state):
        raise InputError("This checkpoint is damaged.")
    state.recount()
    return state


def _narrowed(values: np.ndarray) -> np.ndarray:
    return values.astype(np.min_scalar_type(values.max()))


def _fingerprint(corpus: Corpus) -> np.ndarray:
    tokens = corpus.tokens
    sizes = len(tokens.lengths), len(tokens.frequencies), len(corpus.usable), corpus.size
    return np.array([*sizes, zlib.crc32(tokens.words.data), zlib.crc32(tokens.documents.data)])


def _is_sound(state: State) -> bool:
    """Kernels do not check their indices, so these must hold."""
    return bool(
        len(state.topics) == len(state.labels) == state.corpus.size
        and len(state.beta) == state.width
        and state.width % LANES == 0
        and 0 < state.topics.min() <= state.topics.max() < state.width
        and state.labels.max() <= len(state.homes) == len(state.corpus.usable)
    )
