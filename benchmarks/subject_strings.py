"""How many subject fields get the tag and the codes that their cataloguers gave them.

python -m benchmarks.subject_strings
"""

import csv
from pathlib import Path

from app.subjects.checking import described
from app.subjects.strings import CODE_NAMES

FIELDS = Path(__file__).parents[2] / "shared" / "samples" / "authorities" / "subject-fields.tsv"


def scores(row: dict[str, str]) -> dict[str, bool]:
    parsed = described(row["heading"])
    codes = "".join(code for code, _ in parsed["subfields"] if code in CODE_NAMES)
    every_code = "".join(code for code, _ in parsed["subfields"])
    is_tagged = parsed["tag"] == row["tag"]
    theirs = "".join(part[0] for part in row["field"].split("$")[1:])
    return {
        "Tag": is_tagged,
        "Tag and subdivisions' codes": is_tagged and codes == row["subdivisions"],
        "Tag and every code, a name's too": is_tagged and every_code == theirs,
        "All parts established": parsed["established"],
        "A part left to settle": not all(part["settled"] for part in parsed["parts"]),
    }


def main() -> None:
    with FIELDS.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        scored = [scores(row) for row in rows]
    # The rules were mended by looking at the errors in every second row only.
    halves = scored, scored[::2], scored[1::2]
    print(f"{len(scored):,} fields: all, the half that was studied, the half that was not")
    for name in scored[0]:
        shares = (sum(one[name] for one in half) / len(half) for half in halves)
        print(f"{name:35}", *(f"{share:7.1%}" for share in shares))


if __name__ == "__main__":
    main()
