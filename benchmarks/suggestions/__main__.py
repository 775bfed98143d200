"""How good the suggested headings are, beside simpler methods and Annif.

python -m benchmarks.suggestions --annif PYTHON [--seeds 3] [--iterations 200] [COLLECTION...]

PYTHON is that of an environment with `annif[omikuji]`.
"""

import argparse
import json
import subprocess
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from benchmarks.suggestions.collection import SHARED, lessons, ndcg
from benchmarks.suggestions.ours import Point, measure


def ask_annif(python: str, source: Path, folder: Path) -> list[Point]:
    taught, out = folder / "lessons.json", folder / "annif.json"
    if not out.exists():
        taught.write_text(json.dumps({size: one for size, one in lessons(source).items() if size}))
        command = [python, Path(__file__).with_name("peer.py"), source, taught, out]
        ended = subprocess.run(command, capture_output=True, text=True)
        if ended.returncode:
            raise SystemExit(f"Annif failed:\n{ended.stderr[-2_000:]}")
    return [
        Point(f"Annif {backend}", int(size), ndcg(source, ranking))
        for size, rankings in json.loads(out.read_text()).items()
        for backend, ranking in rankings.items()
    ]


def show(name: str, points: list[Point]) -> None:
    table: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for point in points:
        table[point.method][point.catalogued].append(point.ndcg)
    sizes = sorted({point.catalogued for point in points})
    print(f"\nnDCG@5 on {name}, by the number of sites catalogued\n")
    print("| Method |", *(f"{size} |" for size in sizes))
    print("|---" * (len(sizes) + 1) + "|")
    for method, row in table.items():
        print(f"| {method} |", *(f"{mean(row[n]):.3f} |" if n in row else "– |" for n in sizes))
    spread = max(max(seeds) - min(seeds) for seeds in table["recommended"].values())
    slowest = max(point.cpu_seconds for point in points)
    print(f"\nSeeds of recommended differ by at most {spread:.3f}.", end=" ")
    print(f"Taking the decisions in cost at most {slowest:.2f} s of CPU.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", nargs="*", default=["freedom", "narratives"])
    parser.add_argument("--annif", metavar="PYTHON", help="without it, Annif is left out")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--iterations", type=int, default=200)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep and reuse the runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(1) as beside:
        places, annif = {}, {}
        for name in options.collections:
            places[name] = SHARED / "data" / name, Path(options.keep or temporary, name).resolve()
            places[name][1].mkdir(parents=True, exist_ok=True)
            if options.annif:
                annif[name] = beside.submit(ask_annif, options.annif, *places[name])
        for name, (source, folder) in places.items():
            points = measure(source, folder, options.seeds, options.iterations)
            show(name, points + (annif[name].result() if annif else []))


if __name__ == "__main__":
    main()
