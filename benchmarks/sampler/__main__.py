"""The sampler: its speed beside tomotopy and release 1, its topics' quality, and its waits.

python -m benchmarks.sampler [PART ...] [--small] [--keep FOLDER] [--release COMMIT_OR_FOLDER]
"""

import argparse
import os
import tempfile
import time
from importlib import import_module
from pathlib import Path

from benchmarks.sampler.bench import RELEASE_1, Bench

# Those that measure memory come first: a child's peak is never reported as less than its parent's.
PARTS = {
    "growth": "waits.report_growth",
    "headings": "waits.report_headings",
    "waits": "waits.report_waits",
    "click": "end_to_end.report_click",
    "script": "end_to_end.report_script",
    "speed": "speed.report",
    "approximations": "speed.report_approximations",
    "planted": "ablation.report_planted",
    "ablation": "ablation.report",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--small", action="store_true", help="a few sites, to try the command")
    parser.add_argument("--keep", type=Path, help="a folder for the prepared collections")
    parser.add_argument("--release", default=RELEASE_1, help="release 1's commit, or its folder")
    parser.add_argument("--repeats", type=int, default=3, help="of each timing, and seeds")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(options.keep or scratch).resolve()
        folder.mkdir(exist_ok=True)
        os.environ["ABOUTNESS_DATA"] = str(folder / "data")
        bench = Bench(folder, options.small, options.release, options.repeats)
        for part in options.parts or PARTS:
            began, (module, function) = time.perf_counter(), PARTS[part].split(".")
            getattr(import_module(f"benchmarks.sampler.{module}"), function)(bench)
            print(f"  ({part} took {time.perf_counter() - began:.0f} s)\n", flush=True)


if __name__ == "__main__":
    main()
