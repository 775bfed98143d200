"""How good the suggested headings are, as more sites are catalogued, and beside Annif.

python -m benchmarks.suggestions --keep FOLDER [--annif PYTHON] [--others] [COLLECTION...]

PYTHON is that of an environment with `annif[omikuji]`. With `--others`, the ranker's weights are
fitted without the collection that they are scored on.
"""

import argparse
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import select

from app.cataloguing.suggesting import prepared_suggester
from app.headings.models import Heading
from app.jobs.progress import Progress
from app.suggest import learning, loading, ranker, state
from app.suggest.scope import Scope
from app.suggest.sources.neighbours import Feedback
from benchmarks.suggestions import fit
from benchmarks.suggestions.collection import (
    COLLECTIONS,
    FROM_LCSH,
    Ranking,
    catalogued,
    half_for_annif,
    ndcg,
    source,
    write_subjects,
)
from benchmarks.suggestions.workspace import command, copy_without_list, workspace

SHARES = {"none": 0.0, "a tenth": 0.1, "a quarter": 0.25}


def from_list(name: str, keep: Path) -> Iterator[Ranking]:
    """Decisions are passed in and not stored, so that the data folder can be used again."""
    with workspace(name, keep) as (db, collection, site_ids):
        ids = {one.label: one.id for one in db.scalars(select(Heading))}
        keys = {site_id: key for key, site_id in site_ids.items()}
        learning.survey(db, collection, Progress(), exact=True)
        for share in SHARES.values():
            accepted = {
                site_ids[site]: frozenset(ids[label] for label in labels)
                for site, labels in catalogued(name, share).items()
            }
            feedback = Feedback(accepted, newest=list(accepted), revision=[len(accepted), 0, 0])
            state.forget(collection, f"ranker-{Scope.COLLECTION}")
            learning.refit(db, collection, feedback, Scope.COLLECTION, Progress())
            known = loading.suggester(db, collection, feedback, Scope.COLLECTION, keeps=True)
            found = known.of_sites(keys, 5)
            yield {keys[at]: [one.heading.label for one in own] for at, own in found}


def from_lcsh(name: str, keep: Path) -> Iterator[Ranking]:
    """With no list but the headings that her decisions have added."""
    with copy_without_list(name, keep) as (db, collection, site_ids):
        keys = {site_id: key for key, site_id in site_ids.items()}
        for share in SHARES.values():
            if share:
                write_subjects(catalogued(name, share), keep / name / "subjects.csv")
                command("subjects", "import", keep / name / "subjects.csv", "--add-headings")
            found = prepared_suggester(db, collection, Scope.ALL).of_sites(keys, 5)
            yield {keys[at]: [one.heading.label for one in own] for at, own in found}


def annif(python: str, name: str, keep: Path) -> list[str]:
    """The best of its back ends and their mean, on the sites that it was never taught."""
    taught, out = keep / name / "lessons.json", keep / name / "annif.json"
    half = half_for_annif(name)
    if not out.exists():
        lessons = {"tenth": catalogued(name, 0.1), "quarter": catalogued(name), "half": half}
        taught.write_text(json.dumps(lessons))
        peer = [python, Path(__file__).with_name("peer.py"), source(name), taught, out]
        subprocess.run(peer, check=True, capture_output=True)
    cells = []
    for rankings in json.loads(out.read_text()).values():
        marks = {
            backend: ndcg(
                name, {s: sorted(o, key=o.get, reverse=True) for s, o in one.items()}, half
            )
            for backend, one in rankings.items()
        }
        cells.append(f"{max(marks.values()):.3f} ({max(marks, key=marks.__getitem__)})")
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", nargs="*", default=COLLECTIONS)
    parser.add_argument("--keep", type=Path, required=True, help="for data folders and features")
    parser.add_argument("--annif", metavar="PYTHON", help="without it, Annif is left out")
    parser.add_argument("--others", action="store_true")
    options = parser.parse_args()
    keep = options.keep.resolve()
    print("| Collection |", " | ".join(SHARES), "|\n|---|---|---|---|")
    for name in options.collections:
        if options.others:
            others = [one for one in COLLECTIONS if one != name]
            weights = fit.fit(fit.played(keep, True), others).as_json()
            ranker.fitted_constants(True)["weights"] = weights
        rankings = list(from_list(name, keep))
        _row(name, [f"{ndcg(name, one):.3f}" for one in rankings])
        if name in FROM_LCSH:
            _row(f"{name}, from LCSH", [f"{ndcg(name, one):.3f}" for one in from_lcsh(name, keep)])
        if options.annif:
            half = half_for_annif(name)
            _row(f"{name}, on the half", [f"{ndcg(name, one, half):.3f}" for one in rankings])
            _row("Annif with a tenth, a quarter, half", annif(options.annif, name, keep))


def _row(title: str, cells: list[str]) -> None:
    print(f"| {title} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
