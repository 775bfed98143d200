"""Give topics to the tokens that have none, by counts that hold the topics as they are."""

import numpy as np
from scipy import sparse

from app.sampler.kernels.placing import Phi, place_block
from app.sampler.state import State


def deal_tokens(
    state: State, n_dk: np.ndarray, n_wk: sparse.csr_array, random: np.random.Generator
) -> None:
    """Each token in slot 0 draws a topic ∝ (n_dk + α·β_k) · n_wk / n_k."""
    theta = np.add(n_dk, state.alpha * state.beta + 1e-12, dtype=np.float32, order="C")
    phi = _phi(state, n_wk)
    state.corpus.each_block(
        lambda block, stream: place_block(block, state.topics, theta, phi, stream), random
    )


def _phi(state: State, n_wk: sparse.csr_array) -> Phi:
    """A word with no topic that is open to it may take any, or failing that the last slot."""
    slots, n_k = state.slots(), n_wk.sum(axis=0)
    bars = np.array([(w, slots[t]) for w, t in state.guidance.keep_out if t in slots], np.int64)
    barred = sparse.csr_array((np.ones(len(bars)), tuple(bars.reshape(-1, 2).T)), shape=n_wk.shape)
    phi = n_wk @ sparse.diags_array(1 / np.maximum(n_k, 1))
    for refuge in (n_k > 0, np.arange(state.width) == state.width - 1):
        phi -= phi * barred
        phi += sparse.csr_array(np.diff(phi.indptr)[:, None] == 0) @ sparse.csr_array(refuge[None])
    weights = phi.data.astype(np.float32)
    return Phi(phi.indptr.astype(np.int64), phi.indices.astype(np.uint32), weights)
