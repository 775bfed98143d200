"""Steps that put tokens in topics by something other than the present counts."""

from typing import NamedTuple

import numpy as np

from app.sampler.blocks import Block
from app.sampler.kernels.compiling import helper, kernel
from app.sampler.kernels.counts import Counts, close_word, find, open_word
from app.sampler.kernels.draws import Choices, choose, uniform, uniforms


class Supervision(NamedTuple):
    chance: float  # λ
    labels_of_word: Choices  # ψ
    homes: np.ndarray  # int64, labels
    ends: np.ndarray  # int64, labels + 1: where each label's tokens end in `topics`
    topics: np.ndarray  # uint32: labelToTopic, as the slots of the labelled tokens, label by label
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
            new = _topic_of(label, by, stream)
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
        close_word(counts, w, word, size)


@helper
def _topic_of(label: int, by: Supervision, stream: np.ndarray) -> np.uint32:
    """Its home half the time, and otherwise that of one of its tokens; 0 if it has no home."""
    if not (label and by.homes[label - 1]):
        return np.uint32(0)
    (u, v), first, end = uniforms(stream), by.ends[label - 1], by.ends[label]
    if v < 0.5 or first == end:
        return np.uint32(by.homes[label - 1])
    return by.topics[first + np.int64(np.float64(u) * (end - first))]


@kernel
def group(keys: np.ndarray, values: np.ndarray, ends: np.ndarray, out: np.ndarray) -> None:
    """A counting sort of the values by key. `ends` comes as zeros."""
    for key in keys:
        ends[key] += 1
    start = 0
    for key in range(len(ends)):
        start, ends[key] = start + ends[key], start
    for i, key in enumerate(keys):
        out[ends[key]] = values[i]
        ends[key] += 1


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
