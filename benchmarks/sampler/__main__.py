"""The sampler: its speed beside tomotopy, the quality of its topics, and the waits around it.

python -m benchmarks.sampler [PART ...] [--small]
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

from benchmarks.sampler import planted, presets, speed, waits
from benchmarks.sampler.bench import Bench

# These two come first, because a child's peak memory is never reported as less than its parent's.
PARTS = {
    "growth": waits.report_growth,
    "waits": waits.report_waits,
    "speed": speed.report,
    "approximations": presets.report_approximations,
    "planted": planted.report,
    "presets": presets.report_quality,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--small", action="store_true", help="a few sites, to try the command")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ABOUTNESS_DATA"] = folder
        bench = Bench(Path(folder), options.small)
        for part in options.parts or PARTS:
            began = time.perf_counter()
            PARTS[part](bench)
            print(f"  ({part} took {time.perf_counter() - began:.0f} s)\n", flush=True)


if __name__ == "__main__":
    main()
