"""How good the English headings are for sites in other languages.

    python -m benchmarks.languages

Nothing is fitted on this collection, and none of it is catalogued.
"""

import json
import tempfile
from pathlib import Path

from benchmarks.suggestions.collection import ndcg, source
from benchmarks.suggestions.workspace import command, use

NAME = "six-languages"


def score(scope: str) -> float:
    sites = json.loads(command("suggest", "--from", scope, "--json"))
    return ndcg(NAME, {one["site"]: [each["label"] for each in one["headings"]] for one in sites})


def main() -> None:
    command("sites", "import", source(NAME) / "pages.jsonl.gz")
    print(f"nDCG@5 from all of LCSH: {score('all'):.3f}")
    command("headings", "import", source(NAME) / "headings.jsonl")
    print(f"nDCG@5 from its list: {score('collection'):.3f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        use(Path(data))
        main()
