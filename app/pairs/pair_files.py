"""Reads a table of pairs, as the download has it or as another tool wrote it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from app.errors import InputError, LimitError
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.tables import Row, read_table
from app.headings.matching import Fit, HeadingIndex
from app.pairs.editing import read_weight
from app.pairs.fields import FIELDS
from app.pairs.terms import Term, read_term
from app.pairs.weights import Edit
from app.text.analyser import Analyser

MOST_ROWS = 1_000_000
_COLUMNS = {
    "word": ("term", "phrase"),
    "heading": ("label", "subject"),
    "weight": (),
    "uri": (),
    "origin": ("source",),
    "blocked": (),
}
_YES, _NO = {"yes", "y", "true", "t", "1", "x", "blocked"}, {"no", "n", "false", "f", "0", ""}
_EDITED = re.compile(r"(?i)((?:(?:added|set(?: to (\S+))?|blocked)(?: and )?)+) by (.+)")
_FIELD_NAMES = {field.name for field in FIELDS.values()}


@dataclass(frozen=True)
class Stated:
    """What one row says. A heading of None is the share of "none"."""

    place: str
    term: Term
    heading_id: int | None
    weight: float
    edit: Edit  # empty if the row says that a record gave the pair


@dataclass(frozen=True)
class PairReader:
    analyser: Analyser
    headings: HeadingIndex
    author: str
    report: ImportReport

    def read(self, source: Source) -> Iterator[Stated]:
        rows = read_table(source, _COLUMNS, ("word", "heading", "weight"), self.report)
        for number, row in enumerate(rows):
            if number == MOST_ROWS:
                raise LimitError(f"{source.name}: a file may have {MOST_ROWS:,} pairs.")
            try:
                yield self._stated(row)
            except InputError as error:
                self.report.skip(row.place, str(error))

    def _stated(self, row: Row) -> Stated:
        if not row["word"]:
            raise InputError("The word is missing.")
        term = read_term(self.analyser, row["word"])
        if row["blocked"].lower() not in _YES | _NO:
            raise InputError(f"Under “blocked”, write yes or no, not “{row['blocked']}”.")
        blocked = row["blocked"].lower() in _YES
        weight = 0.0 if blocked and not row["weight"] else read_weight(row["weight"])
        edit = self._edit(term, weight, row["origin"], blocked)
        return Stated(row.place, term, self._heading(row), weight, edit)

    def _heading(self, row: Row) -> int | None:
        if not row["heading"] and not row["uri"]:
            return None
        match = self.headings.match(row["heading"], row["uri"] or None)
        if match is None or match.fit not in (Fit.EXACT, Fit.PUNCTUATION):
            raise InputError(f"The collection has no heading “{row['heading'] or row['uri']}”.")
        return match.heading.id

    def _edit(self, term: Term, weight: float, origin: str, blocked: bool) -> Edit:
        if edited := _EDITED.fullmatch(origin):
            verbs, credit = edited[1].lower(), edited[3][:200]
            weight = read_weight(edited[2]) if edited[2] else weight
            return Edit(
                term.word, "added" in verbs, weight if "set" in verbs else None, blocked, credit
            )
        if set(origin.lower().split("; ")) <= _FIELD_NAMES:
            return Edit(term.word, blocked=blocked, credit=self.author)
        credit = f"{self.author}, from {origin[:100]}" if origin else self.author
        return Edit(term.word, False, None if blocked else weight, blocked, credit)
