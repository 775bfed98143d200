"""Places topics on a plane so that like lies near like, by a small exact t-SNE.

Most pairs of topics have nothing in common, so scaling their distances gives only a blob.
"""

import numpy as np

MOST_TOPICS = 400  # more cannot be told apart on a screen, and time goes by their square
NEIGHBOURS = 8
ROUNDS = 160
EARLY_ROUNDS = 40


def positions(similarity: np.ndarray) -> np.ndarray:
    """Topics × 2, each between 0 and 1."""
    count = len(similarity)
    if count < 3:
        return np.column_stack([(np.arange(count) + 1) / (count + 1), np.full(count, 0.5)])
    attraction = _attraction(similarity)
    points = np.random.default_rng(0).normal(0, 0.01, (count, 2)).astype(np.float32)
    speed = np.zeros_like(points)
    for done in range(ROUNDS):
        pull = 4 * attraction if done < EARLY_ROUNDS else attraction
        speed = 0.8 * speed - count / 4 * _gradient(points, pull)
        points += speed
    points -= points.min(axis=0)
    return points / np.maximum(points.max(axis=0), 1e-9)


def _attraction(similarity: np.ndarray) -> np.ndarray:
    """Each topic is drawn to its nearest few. The whole sums to 1."""
    near = similarity.astype(np.float32) ** 2 + 1e-6
    np.fill_diagonal(near, 0)
    least = np.sort(near, axis=1)[:, -min(NEIGHBOURS, len(near) - 1)]
    near[near < least[:, None]] = 0
    near /= near.sum(axis=1, keepdims=True)
    return (near + near.T) / (2 * len(near))


def _gradient(points: np.ndarray, attraction: np.ndarray) -> np.ndarray:
    """Without matrix products, whose threads crawl while a run has the cores."""
    dx, dy = (axis[:, None] - axis for axis in points.T.copy())
    closeness = 1 / (1 + dx * dx + dy * dy)
    np.fill_diagonal(closeness, 0)
    forces = (attraction - closeness / closeness.sum()) * closeness
    return np.column_stack([np.einsum("ij,ij->i", forces, apart) for apart in (dx, dy)])


def spread_out(points: np.ndarray, radii: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Scales positions to a canvas, and nudges discs of these radii off one another."""
    low, high = radii + 2, np.array(size) - radii[:, None] - 2
    # A slight spiral parts discs that share a centre.
    turns = np.arange(len(points)) * 2.4
    centres = low[:, None] + points * (high - low[:, None])
    centres += 0.1 * np.column_stack([np.cos(turns), np.sin(turns)])
    x, y = centres.T.astype(np.float32)
    room = (radii[:, None] + radii + 2).astype(np.float32)
    for _ in range(40):
        dx, dy = x[:, None] - x, y[:, None] - y
        apart = np.sqrt(dx * dx + dy * dy) + 1e-3
        push = np.maximum(room - apart, 0) / (2 * apart)
        x = np.clip(x + (push * dx).sum(axis=1), low, high[:, 0]).astype(np.float32)
        y = np.clip(y + (push * dy).sum(axis=1), low, high[:, 1]).astype(np.float32)
    return np.column_stack([x, y])
