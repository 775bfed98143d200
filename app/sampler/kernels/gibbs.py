"""The token-by-token steps."""

import math

import numpy as np

from app.sampler.kernels.compiling import kernel
from app.sampler.kernels.draws import uniform


@kernel
def sweep_block(words, documents, topics, forced, n_dk, n_wk, n_k, prior, eta, barred, stream):  # type: ignore[no-untyped-def]
    width = len(n_k)
    smoothing = eta * n_wk.shape[0]
    phi = np.empty(width, np.float32)
    weights = np.empty(width, np.float32)
    lanes = np.empty(16, np.float32)
    allowed = np.ones(width, np.float32)
    w = -1
    for i in range(len(words)):
        if forced[i]:
            continue
        if words[i] != w:
            w = words[i]
            allowed[:] = 1
            for j in range(len(barred)):
                if barred[j, 0] == w:
                    allowed[barred[j, 1]] = 0
            for k in range(width):
                phi[k] = allowed[k] * (n_wk[w, k] + eta) / (n_k[k] + smoothing)
        d, k = documents[i], topics[i]
        n_dk[d, k] -= 1
        n_wk[w, k] -= 1
        n_k[k] -= 1
        phi[k] = allowed[k] * (n_wk[w, k] + eta) / (n_k[k] + smoothing)
        row = n_dk[d]
        for j in range(width):
            weights[j] = (np.float32(row[j]) + prior[j]) * phi[j]
        for lane in range(16):
            lanes[lane] = 0
        for first in range(width // 16):
            for lane in range(16):
                lanes[lane] += weights[np.uint64(first * 16 + lane)]
        u = uniform(stream) * lanes.sum()
        lane = 0
        while lane < 15 and u >= lanes[lane]:
            u -= lanes[lane]
            lane += 1
        for j in range(lane, width, 16):
            if weights[j] > 0:
                k = j
                u -= weights[j]
                if u < 0:
                    break
        topics[i] = k
        n_dk[d, k] += 1
        n_wk[w, k] += 1
        n_k[k] += 1
        phi[k] = allowed[k] * (n_wk[w, k] + eta) / (n_k[k] + smoothing)


@kernel
def tally(rows, topics, table):  # type: ignore[no-untyped-def]
    for i in range(len(rows)):
        table[rows[i], topics[i]] += 1


@kernel
def draw_tables(n_dk, prior, tables, stream):  # type: ignore[no-untyped-def]
    total = 0.0
    for d in range(n_dk.shape[0]):
        for k in range(n_dk.shape[1]):
            if n_dk[d, k]:
                tables[k] += 1
                for j in range(1, n_dk[d, k]):
                    tables[k] += uniform(stream) * (prior[k] + j) < prior[k]
                total += math.lgamma(n_dk[d, k] + prior[k]) - math.lgamma(prior[k])
    return total


@kernel
def word_likelihood(n_wk, eta):  # type: ignore[no-untyped-def]
    total = 0.0
    for n in n_wk.ravel():
        if n:
            total += math.lgamma(n + eta) - math.lgamma(eta)
    return total


@kernel
def draw_columns(rows, indptr, indices, weights, out, stream):  # type: ignore[no-untyped-def]
    for i in range(len(rows)):
        u = uniform(stream)
        out[i] = -1
        for j in range(indptr[rows[i]], indptr[rows[i] + 1]):
            u -= weights[j]
            if u < 0:
                out[i] = indices[j]
                break


@kernel
def place(words, documents, topics, theta, phi, stream):  # type: ignore[no-untyped-def]
    for i in range(len(words)):
        weights = np.cumsum(theta[documents[i]] * phi[words[i]])
        topics[i] = np.searchsorted(weights[:-1], uniform(stream) * weights[-1], side="right")
