"""Random numbers inside kernels. A stream is an array of one uint64 (SplitMix64)."""

import numpy as np

from app.sampler.kernels.compiling import helper


@helper
def uniform(stream: np.ndarray) -> float:
    """In [0, 1), and exact as a float32, so that rounding cannot make it 1."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = stream[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.float32(np.int32(bits >> np.uint64(40))) * np.float32(2.0**-24)
