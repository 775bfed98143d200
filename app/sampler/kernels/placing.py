"""Steps that put tokens in topics by something other than the present counts."""

from typing import NamedTuple

import numpy as np

from app.sampler.kernels.compiling import kernel
from app.sampler.kernels.counts import Counts, close_word, find, open_word
from app.sampler.kernels.draws import Choices, choose, uniform
from app.sampler.tokens import Block


class Supervision(NamedTuple):
    chance: float  # λ
    labels_of_word: Choices  # ψ
    topics_of_label: Choices
    labels: np.ndarray  # uint32: each token's last label, from 1; 0 for none
    forced: np.ndarray  # bool: the tokens that the ordinary step must skip


@kernel
def force_block(block: Block, counts: Counts, by: Supervision, stream: np.ndarray) -> None:
    """With chance λ a token draws a label from ψ, and then that label's topic."""
    for run, w in enumerate(block.words):
        if by.labels_of_word.starts[w] == by.labels_of_word.starts[w + 1]:
            continue
        word, size = open_word(counts, block, run)
        for i in range(np.uint64(block.starts[run]), np.uint64(block.starts[run + 1])):
            if uniform(stream) >= by.chance:
                continue
            by.labels[i] = label = choose(by.labels_of_word, w, uniform(stream))
            new = np.uint32(choose(by.topics_of_label, label, uniform(stream)))
            if not new:
                continue
            into, size = find(word, size, new, counts.eta)
            if word.eta[into] > 0:
                d, old = block.documents[i], counts.topics[i]
                word.n_wk[find(word, size, old, counts.eta)[0]] -= 1
                counts.n_dk[d, old] -= 1
                counts.n_k[old] -= 1
                word.n_wk[into] += 1
                counts.n_dk[d, new] += 1
                counts.n_k[new] += 1
                counts.topics[i], by.forced[i] = new, True
        counts.sizes[w] = close_word(word, size, counts.eta)


class Phi(NamedTuple):
    """Words × slots, as compressed rows. No row is empty."""

    starts: np.ndarray  # int64
    topics: np.ndarray  # uint32
    weights: np.ndarray  # float32


@kernel
def place_block(
    block: Block, topics: np.ndarray, theta: np.ndarray, phi: Phi, stream: np.ndarray
) -> None:
    """Give each token that is still in slot 0 a topic, with p(z = k) ∝ θ_dk · φ_wk."""
    for run, w in enumerate(block.words):
        first, last = np.uint64(phi.starts[w]), np.uint64(phi.starts[w + 1] - 1)
        for i in range(np.uint64(block.starts[run]), np.uint64(block.starts[run + 1])):
            if topics[i]:
                continue
            d = block.documents[i]
            left = theta[d, phi.topics[last]] * phi.weights[last]
            for j in range(first, last):
                left += theta[d, phi.topics[j]] * phi.weights[j]
            left *= uniform(stream)
            topics[i] = phi.topics[last]
            for j in range(first, last):
                left -= theta[d, phi.topics[j]] * phi.weights[j]
                if left < 0:
                    topics[i] = phi.topics[j]
                    break
