"""How often a site is rightly and wrongly said to have stopped being itself.

    python -m benchmarks.lapses FOLDER...

Each folder has a `pages.jsonl.gz` of real sites. A site's home page in 2012 is a passage of its
own. In 2024 it is another of its own, one of a site in another folder, or a page of `lapses.tsv`,
which a language model wrote. No title or sentence is carried over, so meaning alone decides.
"""

import csv
import gzip
import json
import os
import random
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from app.collections.store import create_collection
from app.db import session
from app.schema import migrate
from app.sites.importing import add_entries
from app.sites.listing import all_sites
from app.sites.reading.entries import Capture, Origin
from app.sites.timeline import captures_of

SITES = 30  # from each folder
WORDS = 160

Life = tuple[str, list[tuple[str, str]]]  # what is true of it, and each year's title and text


def sites_in(folder: Path, chance: random.Random) -> list[list[str]]:
    """The first, middle and last words of some sites."""
    words = defaultdict(list)
    with gzip.open(folder / "pages.jsonl.gz") as lines:
        for page in map(json.loads, lines):
            words[page["site"]] += page["text"].split()
    cut = []
    for own in chance.sample([own for own in words.values() if len(own) >= 70], SITES):
        size = min(WORDS, len(own) // 2)
        cut.append([" ".join(own[at : at + size]) for at in (0, len(own) // 2, len(own) - size)])
    return cut


def lives(folders: list[Path]) -> Iterator[Life]:
    chance = random.Random(1)
    sites = {folder: sites_in(folder, chance) for folder in folders}
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as table:
        stand_ins = list(csv.DictReader(table, delimiter="\t"))
    for folder, own in sites.items():
        others = [site for other in folders if other != folder for site in sites[other]]
        for (first, middle, last), stand_in in zip(own, stand_ins, strict=True):
            yield "itself", [("", first), ("", last)]
            yield "itself, cut to 25 words", [("", first), ("", " ".join(last.split()[-25:]))]
            yield "itself, titled by its domain", [("{host}", middle[:400])]
            yield "another site", [("", first), ("", chance.choice(others)[1])]
            yield stand_in["kind"], [("", middle), (stand_in["title"], stand_in["text"])]
    for stand_in in stand_ins:
        if stand_in["kind"] != "spam":
            yield f"only ever {stand_in['kind']}", [(stand_in["title"], stand_in["text"])]


def main(folders: list[Path]) -> None:
    cases = {f"site{number}.example": life for number, life in enumerate(lives(folders))}
    captures = [
        Capture(
            Origin(host),
            text.replace("{host}", host),
            url=f"http://{host}/",
            title=title.replace("{host}", host),
            captured=f"{2012 + 12 * number}0101",
        )
        for host, (_, years) in cases.items()
        for number, (title, text) in enumerate(years)
    ]
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    migrate()
    with session() as db:
        collection = create_collection(db, "lapses")
        add_entries(db, collection, captures)
        for site in all_sites(db, collection):
            *earlier, last = captures_of(db, site)
            found[cases[site.key][0]][last.lapse or "kept"] += 1
            found["earlier captures"].update(one.lapse or "kept" for one in earlier)
    for truth, verdicts in found.items():
        left_out = verdicts.total() - verdicts["kept"]
        print(f"{truth:26} {left_out:3} of {verdicts.total():3} left out", dict(verdicts))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        os.environ["ABOUTNESS_DATA"] = data
        main([Path(name) for name in sys.argv[1:]])
