"""Fits `app/suggest/weights.json` on the catalogued quarters, and ablates the sources.

python -m benchmarks.suggestions.fit --keep FOLDER [--ablate]

It never reads the answers. The figures that it prints are nDCG@5 on the catalogued sites.
"""

import argparse
import json
import pickle
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.suggest import ranker
from app.suggest.candidates import LEVELS, SOURCES
from app.suggest.evaluation import Case, marks, outcomes
from app.suggest.evidence import passage_closeness
from app.suggest.ranker import Example, Ranker
from app.suggest.shortlist import Shortlist
from app.suggest.sources.neighbours import LEARNT
from benchmarks.suggestions.collection import COLLECTIONS
from benchmarks.suggestions.situations import Situation, play

PENALTY = 0.04  # on each weight, squared, in standard deviations, for each site's worth of loss
A_SUBJECT = 0.2  # of a work, in LC's rule for assigning a heading
SLIGHT = 0.005  # in nDCG, on the mean: less than the figures show
SHOWN = ("list", "list, a quarter", "LCSH", "LCSH, a quarter")

Cases = dict[tuple[str, Situation], list[Case]]  # by collection and situation


class Played(NamedTuple):
    names: list[str]
    sources: dict[str, list[str]]  # each one's features
    cases: Cases


def played(keep: Path, has_model: bool) -> Played:
    if (kept := keep / f"cases-{has_model}.pickle").exists():
        return Played(*pickle.loads(kept.read_bytes()))
    cases: Cases = defaultdict(list)
    for name in COLLECTIONS:
        for situation, found, labels in play(name, keep, has_model):
            shortlist = Shortlist.of(found, names := list(found.features))
            right = np.array([one.label in labels for one in found.concepts])
            example = Example(shortlist.table, right, np.ones(len(right), bool))
            cases[name, situation].append(Case(shortlist, example, len(labels), []))
    sources = {one.__name__.split(".")[-1]: list(one.features(found.groups[0])) for one in SOURCES}
    result = Played(names, sources | {"neighbours": list(LEARNT)}, dict(cases))
    kept.write_bytes(pickle.dumps(tuple(result)))
    return result


def fit(
    all_played: Played,
    collections: Sequence[str] = COLLECTIONS,
    keeps: Callable[[str], bool] = lambda _: True,
) -> Ranker:
    """Each collection counts alike, whatever its size. A feature not kept gets no weight."""
    examples = [
        case.example._replace(weight=situation.weight / len(cases) / _a_site(cases))
        for (name, situation), cases in all_played.cases.items()
        if name in collections
        for case in cases
    ]
    sizes = np.sqrt(np.mean([(one.table**2).mean(axis=0) for one in examples], axis=0))
    within = np.sqrt(np.mean([one.table.var(axis=0) for one in examples], axis=0))
    spreads = np.where(within > 1e-4, within, sizes / 5)  # what only calibrates is held loosely
    is_kept = np.array([keeps(name.partition(",")[0]) for name in all_played.names]) & (sizes > 0)
    start = Ranker(all_played.names, np.zeros(len(spreads)), np.where(is_kept, spreads, 1e9))
    # More evidence must never count against a heading. So twin features cannot cancel.
    free = [name.partition(",")[0] in LEVELS for name in all_played.names]
    bounds = [(None if is_free else 0, None) for is_free in free]
    found = start.fitted(examples, PENALTY * len(collections), bounds)
    return replace(found, weights=found.weights * is_kept)


def _a_site(cases: list[Case]) -> float:
    return float(np.mean([case.accepted for case in cases]))


def ndcg(cases: list[Case], weights: Ranker, least: float | None = None) -> float:
    hits = [[right for right, _ in outcomes(case, weights, 5, least)] for case in cases]
    return marks(hits, [case.accepted for case in cases]).ndcg


def row(title: str, cases: Cases, weights: Callable[[str], Ranker]) -> None:
    cells = [
        " ".join(
            f"{ndcg(own, weights(name)):.2f}" for (name, at), own in cases.items() if at.name == one
        )
        for one in SHOWN
    ]
    print(f"| {title} |", " | ".join(cells), "|", flush=True)


def evidence_rule(keep: Path, has_model: bool) -> dict[str, float]:
    """The cosines from which a passage is about a heading, by which the 20% rule best tells the
    cataloguers' headings from the other candidates (Youden's index, over the collections)."""
    cosines, margins = (
        ((0.25, 0.3, 0.35, 0.4), (0.05, 0.1, 0.15, 0.2, 1)) if has_model else ([1], [1])
    )
    grid = list(product(cosines, (0.05, 0.1, 0.2, 0.4, 0.8), margins))
    passing, rights = defaultdict(list), defaultdict(list)
    for name in COLLECTIONS:
        for situation, found, labels in play(name, keep, has_model, ("list", "LCSH")):
            [pair] = found.groups
            about = (passage_closeness(pair, *rule) >= 1 for rule in grid)
            passing[name, situation].append([found.document.shares @ one for one in about])
            rights[name, situation] += [one.label in labels for one in found.concepts]
    merits = np.zeros(len(grid))
    for key, shares in passing.items():
        passed, right = np.hstack(shares) >= A_SUBJECT, np.array(rights[key])
        merits += passed[:, right].mean(axis=1) - passed[:, ~right].mean(axis=1)
    return dict(zip(("cosine", "word cosine", "margin"), grid[merits.argmax()], strict=True))


def least_closeness(cases: Cases, weights: Ranker) -> float:
    """The most evidence that can be asked of a heading at a loss too small to measure."""
    shown = [own for (_, situation), own in cases.items() if situation.name in SHOWN]
    grid = [0.0, 0.1, 0.25, 0.5, 0.75, 1.0, 1.2, 1.4, 1.6]
    merits = [np.mean([ndcg(own, weights, least) for own in shown]) for least in grid]
    print(dict(zip(grid, np.round(merits, 3).tolist(), strict=True)), file=sys.stderr)
    return (
        max(least for least, one in zip(grid, merits, strict=True) if one >= merits[0] - SLIGHT)
        or grid[1]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, required=True, help="for data folders and features")
    parser.add_argument("--ablate", action="store_true", help="print the ablation; write nothing")
    parser.add_argument("--only", choices=["meaning", "words"], help="one of the two rankers")
    options = parser.parse_args()
    print("| Weights |", " | ".join(SHOWN), "|\n" + "|---" * (len(SHOWN) + 1) + "|")
    if options.ablate:
        found = played(options.keep, True)
        for source, names in {"nothing": [], **found.sources}.items():
            without = fit(found, keeps=lambda name, names=names: name not in names)  # type: ignore[misc]
            row(f"Without {source}", found.cases, lambda _, without=without: without)  # type: ignore[misc]
        return
    stored = json.loads(ranker.WEIGHTS_FILE.read_text())
    for kind, has_model in (("meaning", True), ("words", False)):
        if options.only not in (None, kind):
            continue
        if not (options.keep / f"cases-{has_model}.pickle").exists():
            stored[kind]["evidence"] |= evidence_rule(options.keep, has_model)
            _write(stored)
        found = played(options.keep, has_model)
        weights = fit(found)
        stored[kind]["evidence"]["least"] = least_closeness(found.cases, weights)
        stored[kind]["weights"] = weights.as_json()
        _write(stored)
        row(kind.capitalize(), found.cases, lambda _, weights=weights: weights)  # type: ignore[misc]


def _write(stored: dict[str, dict[str, object]]) -> None:
    text = json.dumps(stored, indent=2).replace("[\n        ", "[").replace("\n      ]", "]")
    ranker.WEIGHTS_FILE.write_text(text.replace(",\n        ", ", ") + "\n")
    ranker.fitted_constants.cache_clear()


if __name__ == "__main__":
    main()
