"""A site's record: the one that it came with, or a minimal one, with its subjects added."""

from collections.abc import Sequence
from itertools import count

from pymarc import Field, Indicators, Record, Subfield

from app.cataloguing.marc.languages import characters_not_filed, marc_language
from app.cataloguing.marc.subjects import (
    Subject,
    catalogued_in,
    link_numbers,
    provenance_field,
    subject_field,
)
from app.db import now
from app.headings.labels import clean_text
from app.headings.matching import HeadingIndex
from app.settings import settings
from app.sites.models import Site

KEY_PREFIX = "(Aboutness)"
LONGEST_TEXT_BYTES = 9_000
_LAST_SUBJECT = "651"  # keywords and genres come after

# Language material, an integrating resource, in Unicode, at the abbreviated level.
_LEADER = "00000nai a22000003  4500"


def site_record(site: Site, subjects: Sequence[Subject], headings: HeadingIndex) -> Record:
    record = site.marc_record() or _minimal_record(site)
    present = _fields_by_heading(record, headings)
    used = {number for field in record.fields for number in link_numbers(field)}
    links = (number for number in count(1) if number not in used)
    for rank, subject in enumerate(subjects):
        if subject.heading.id in present:
            continue
        link = next(links) if subject.provenance.process else None
        lesser = (present[s.heading.id] for s in subjects[rank:] if s.heading.id in present)
        _insert(record, subject_field(subject.heading, link), _LAST_SUBJECT, next(lesser, None))
        if link:
            _insert(record, provenance_field(subject, link), "883")
    return record


def _fields_by_heading(record: Record, headings: HeadingIndex) -> dict[int, Field]:
    found: dict[int, Field] = {}
    for subject in catalogued_in(record):
        if match := headings.match(subject.label, subject.uri):
            found.setdefault(match.heading.id, subject.field)
    return found


def _insert(record: Record, field: Field, block_end: str, before: Field | None = None) -> None:
    """Put it before a given field, or else at its block's end. Tags need not be in order."""
    if before is not None:
        place = next(at for at, one in enumerate(record.fields) if one is before)
    else:
        earlier = [(one.tag, at) for at, one in enumerate(record.fields) if one.tag <= block_end]
        block = max(earlier, default=("0", -1))[0][0]
        place = max((at for tag, at in earlier if tag[0] == block), default=-1) + 1
    record.fields.insert(place, field)


def _minimal_record(site: Site) -> Record:
    agency = settings().organisation_code
    language = marc_language(site.language)
    title = _clipped(site.title).removesuffix(".") + "."  # whatever other mark it ends with
    fields = [
        Field("001", data=f"aboutness{site.id:08d}"),
        Field("003", data=agency) if agency else None,
        Field("005", data=f"{now():%Y%m%d%H%M%S}.0"),
        Field("006", data="m     o  d        "),
        Field("007", data="cr |||||||||||"),
        # An updating website, online, of which the dates, place and frequency are unknown.
        Field("008", data=f"{now():%y%m%d}uuuuuuuuuxx uu w o    ||    2{language} d"),
        _field("035", "  ", a=_clipped(KEY_PREFIX + site.key)),
        _field("040", "  ", a=agency, c=agency),
        _field("245", f"0{characters_not_filed(title, language)}", a=title),
        _field("300", "  ", a="1 online resource"),
        _field("336", "  ", a="text", b="txt", source="rdacontent"),
        _field("337", "  ", a="computer", b="c", source="rdamedia"),
        _field("338", "  ", a="online resource", b="cr", source="rdacarrier"),
        _field("520", "  ", a=_clipped(site.description)),
        _field("856", "40", u=site.url),
    ]
    return Record(leader=_LEADER, fields=[field for field in fields if field is not None])


def _field(tag: str, indicators: str, source: str = "", **values: str) -> Field | None:
    subfields = [Subfield(code, text) for code, text in (values | {"2": source}).items() if text]
    return Field(tag, Indicators(*indicators), subfields) if subfields else None


def _clipped(text: str) -> str:
    data = clean_text(text).encode()
    if len(data) <= LONGEST_TEXT_BYTES:
        return data.decode()
    return data[:LONGEST_TEXT_BYTES].decode(errors="ignore") + "..."
