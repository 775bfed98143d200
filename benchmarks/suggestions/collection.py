"""One of the shared collections: what may be learnt from, and the scoring of suggestions."""

import csv
import json
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from pathlib import Path

SHARED = Path(__file__).parents[3] / "shared"
COLLECTIONS = ("websites", "theses", "upr", "narratives", "freedom")
FROM_LCSH = ("websites", "theses")  # their subjects are current LCSH

Subjects = dict[str, list[str]]  # site → its accepted headings
Ranking = Mapping[str, Sequence[str]]  # site → labels, best first


def source(name: str) -> Path:
    return SHARED / "data" / name


def catalogued(name: str, share: float = 0.25) -> Subjects:
    """The catalogued quarter, or a random part of it. A larger part holds a smaller."""
    subjects = _subjects(source(name) / "catalogued.csv")
    sites = random.Random(0).sample(list(subjects), len(subjects))
    return {site: subjects[site] for site in sites[: round(len(sites) * share * 4)]}


def half_for_annif(name: str) -> Subjects:
    """The quarter, and every third of the other sites. Nothing of ours is fitted on it."""
    return catalogued(name) | dict(list(_subjects(source(name) / "answers.csv").items())[::3])


def ndcg(name: str, ranking: Ranking, without: Container[str] = ()) -> float:
    """By the shared scoring tool, on the sites that have answers and are not in `without`."""
    rows = [
        {"site": site, "headings": [{"label": label} for label in labels]}
        for site, labels in ranking.items()
    ]
    answers = _subjects(source(name) / "answers.csv")
    with tempfile.TemporaryDirectory() as folder:
        scored = Path(folder, "answers.csv")
        write_subjects({site: one for site, one in answers.items() if site not in without}, scored)
        tool = [sys.executable, SHARED / "tools/score_suggestions.py", scored, "/dev/stdin"]
        printed = subprocess.check_output(tool, input=json.dumps(rows).encode())
    return json.loads(printed)["ndcg_at_5"]


def write_subjects(subjects: Subjects, path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = ((site, label) for site, labels in subjects.items() for label in labels)
        csv.writer(file).writerows([("site", "heading"), *rows])


def _subjects(path: Path) -> Subjects:
    subjects = defaultdict(list)
    with path.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            subjects[row["site"]].append(row["heading"])
    return dict(subjects)
