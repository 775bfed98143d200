"""The headings that another system gave to sites: a table, MARC records, or Annif's own output."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from pymarc import Record

from app.cataloguing.finding_sites import SiteFinder
from app.cataloguing.models import Verdict
from app.cataloguing.subject_tables import read_subjects
from app.errors import InputError
from app.files.report import ImportReport
from app.files.sources import Source, zip_members
from app.files.tables import TABLES, find_header, read_number, read_rows, read_table
from app.files.text import read_json_lines, read_text
from app.headings.record import HeadingRecord

LONGEST_JSON = 100_000_000  # characters
_SCORE = {"score": ("confidence", "probability")}


class ScoredHeading(NamedTuple):
    place: str
    site: str | Record
    heading: HeadingRecord
    score: float | None = None


def headings_in(
    source: Source, sites: SiteFinder, report: ImportReport
) -> dict[int, list[HeadingRecord]]:
    """By site id, the best first: by their scores where they have any, or else as listed."""
    offers = defaultdict(list)
    for offer in _offers(source, report):
        try:
            named = offer.site
            site = sites.named(named) if isinstance(named, str) else sites.of_record(named)
        except InputError as error:
            report.skip(offer.place, str(error))
        else:
            offers[site].append(offer._replace(site=""))
    return {
        site: [offer.heading for offer in sorted(its, key=lambda offer: -(offer.score or 0))]
        for site, its in offers.items()
    }


def _offers(source: Source, report: ImportReport) -> Iterator[ScoredHeading]:
    if source.suffix == ".zip":
        with zip_members(source) as members:
            for member in members:
                if member.suffix == ".annif":
                    yield from _in_annif_file(member, report)
    elif source.suffix in (".json", ".jsonl"):
        for place, document in _documents(source, report):
            try:
                yield from _in_document(place, document)
            except InputError as error:
                report.skip(place, str(error))
    else:
        scores = _scores(source)
        for each in read_subjects(source, report, unchecked=True):
            score = read_number(typed := scores.get(each.place, ""))
            if typed and score is None:
                report.skip(each.place, f"The score must be a number, not “{typed[:100]}”.")
            elif each.verdict == Verdict.ACCEPTED:
                yield ScoredHeading(each.place, each.site, each.heading, score)


def _scores(source: Source) -> dict[str, str]:
    """By the place of each row, if the table has a column for them."""
    if source.suffix not in TABLES or not find_header(source, _SCORE, ["score"]):
        return {}
    rows = read_table(source, _SCORE, ["score"], ImportReport())
    return {row.place: row["score"] for row in rows}


def _in_annif_file(source: Source, report: ImportReport) -> Iterator[ScoredHeading]:
    """Named after its site. A line has a URI and a label, then perhaps a notation, and a score."""
    for number, cells in read_rows(source, "\t"):
        place = f"{source.name}, line {number}"
        try:
            if len(cells) < 2:
                raise InputError("A line needs a URI and a label, with a tab between them.")
            heading = HeadingRecord(cells[1], cells[0].strip("<>"))
            yield ScoredHeading(place, PurePosixPath(source.name).stem, heading)
        except InputError as error:
            report.skip(place, str(error))


def _documents(source: Source, report: ImportReport) -> Iterator[tuple[str, Any]]:
    if source.suffix == ".jsonl":
        yield from read_json_lines(source, report)
        return
    try:
        documents = json.loads(read_text(source, LONGEST_JSON))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source.name}: this is not valid JSON.") from error
    for number, document in enumerate(documents if isinstance(documents, list) else [documents], 1):
        yield f"{source.name}, entry {number}", document


def _in_document(place: str, document: Any) -> Iterator[ScoredHeading]:
    """As Annif's `index` and `suggest-batch` write one, or as `aboutness suggest` does."""
    match document:
        case {"document_id": str(site), "results": list(results)}:
            pass
        case {"site": str(site), "headings": list(results)}:
            pass
        case _:
            raise InputError("It needs a “document_id” that names a site, and a list of “results”.")
    for result in results:
        if not (isinstance(result, dict) and isinstance(result.get("label"), str)):
            raise InputError("One of its results has no “label”.")
        heading = HeadingRecord(result["label"], str(result.get("uri") or "") or None)
        yield ScoredHeading(place, site, heading, read_number(str(result.get("score"))))
