"""One of the shared collections: what may be learnt from, and the marking of suggestions."""

import csv
import json
import random
import subprocess
import sys
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

SHARED = Path(__file__).parents[3] / "shared"
CURVE = (5, 10, 20)  # catalogued sites, between none and all

Lesson = dict[str, list[str]]  # site → its accepted headings
Ranking = Mapping[str, Mapping[str, float]]  # site → label → score


def lessons(source: Path) -> dict[int, Lesson]:
    """By their number of sites, ascending from none. Each holds the one before."""
    accepted = defaultdict(list)
    with (source / "catalogued.csv").open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            accepted[row["site"]].append(row["heading"])
    sites = random.Random(0).sample(list(accepted), len(accepted))
    sizes = [0, *(size for size in CURVE if size < len(sites)), len(sites)]
    return {size: {site: accepted[site] for site in sites[:size]} for size in sizes}


def ndcg(source: Path, ranking: Ranking) -> float:
    """By the shared scoring tool, which alone reads the answers."""
    best_first = {
        site: sorted(one, key=one.__getitem__, reverse=True) for site, one in ranking.items()
    }
    rows = [
        {"site": site, "headings": [{"label": label} for label in labels]}
        for site, labels in best_first.items()
    ]
    tool = [sys.executable, SHARED / "tools/score_suggestions.py", source / "answers.csv"]
    printed = subprocess.check_output([*tool, "/dev/stdin"], input=json.dumps(rows).encode())
    return json.loads(printed)["ndcg_at_5"]
