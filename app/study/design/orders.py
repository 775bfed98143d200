"""The order in which each participant meets the conditions."""

from collections import Counter
from collections.abc import Sequence

Order = tuple[int, ...]  # conditions by position


def balanced_orders(conditions: int) -> list[Order]:
    """A Williams square: each condition takes each place, and follows each other, equally often."""
    first = [(step + 1) // 2 if step % 2 else -(step // 2) for step in range(conditions)]
    rows = [tuple((each + shift) % conditions for each in first) for shift in range(conditions)]
    # An odd number of conditions is balanced only together with its mirror image.
    mirrored = [row[::-1] for row in rows] if conditions % 2 else []
    return list(dict.fromkeys(rows + mirrored))


def next_order(conditions: int, group: str, taken: Sequence[tuple[str, Order]]) -> Order:
    """The order that is rarest in her group and, among those, in the whole study."""
    in_group = Counter(order for name, order in taken if name == group)
    in_study = Counter(order for _, order in taken)
    return min(balanced_orders(conditions), key=lambda order: (in_group[order], in_study[order]))
