"""How many of the first hundred proposed headings the collection's cataloguers used.

python -m benchmarks.proposals [COLLECTION ...] [--data FOLDER]
"""

import argparse
import json
import os
import tempfile

from app.cli.options import opened
from app.heading_list.proposals.selection import proposals
from app.heading_list.proposals.tally import Tally
from app.jobs.progress import Progress
from app.sites.importing import import_sites
from app.suggest import state
from benchmarks.suggestions.collection import SHARED

FIRST = 100


def report(name: str) -> None:
    source = SHARED / "data" / name
    # It lists just the headings that were assigned, and is read only to score.
    with (source / "headings.jsonl").open(encoding="utf-8") as lines:
        used = {json.loads(line)["uri"] for line in lines}
    with opened(f"{name} with no list", create=True) as (db, collection):
        if not state.site_ids(db, collection):
            import_sites(db, collection, [source / "pages.jsonl.gz"])
        for way, whole in {"a first look": False, "all read": True}.items():
            tally = Tally.of(db, collection, Progress(), whole)
            right = sum(one.uri in used for one in proposals(db, collection, tally, FIRST))
            print(f"{name:10} {way:13} {right} of {FIRST}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", nargs="*", default=["websites", "theses"])
    parser.add_argument("--data", help="a data folder to keep, so that a second run is quicker")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ABOUTNESS_DATA"] = options.data or folder
        for name in options.collections:
            report(name)


if __name__ == "__main__":
    main()
