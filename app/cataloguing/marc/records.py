"""A site's record: the one that it came with, amended, or a new one."""

import re
from collections import Counter
from difflib import SequenceMatcher
from typing import NamedTuple

from pymarc import Field, Record

from app.cataloguing.marc.description import (
    archived_copy,
    edited_fields,
    latest_transaction,
    new_record,
)
from app.cataloguing.marc.fields import data_field, displayed, insert, position
from app.cataloguing.marc.revising import add_areas, add_fast, revise_subjects
from app.cataloguing.sheet_subjects import keywords
from app.cataloguing.verdicts import Verdicts
from app.headings.labels import search_key
from app.metadata.describing import Description
from app.metadata.wayback import as_uri

_UNCHANGED = ""
_SAME_FIELDS = {"246": ("245",), "700": ("100",), "710": ("110",), "264": ("260",), "856": ("920",)}


class Line(NamedTuple):
    change: str  # "added", "removed", "moved", or nothing
    text: str


def site_record(about: Description, verdicts: Verdicts, only_add: bool, fast: bool) -> Record:
    own = about.site.marc_record()
    record = own or new_record(about)
    before = list(map(displayed, record.fields))
    add_areas(record, revise_subjects(record, verdicts, only_add))
    if fast:
        add_fast(record)
    if own is None:
        for field in data_field("653", "  ", *(("a", one) for one in keywords(about, verdicts))):
            insert(record, field)
        return record
    for field in [*edited_fields(about), *archived_copy(about)]:
        if not _says_already(record, field):
            insert(record, field)
    if list(map(displayed, record.fields)) != before:
        _mark_as_revised(record)
    return record


def _says_already(record: Record, field: Field) -> bool:
    def words(one: Field) -> str:
        return f" {search_key(' '.join(one.get_subfields(*'abdnpqtu')))} "

    alike = record.get_fields(field.tag, *_SAME_FIELDS.get(field.tag, ()))
    if field.tag == "856":  # a link to the archived copy holds the live address within it
        links = (link for one in alike for link in one.get_subfields("u"))
        return _plain_link(field["u"]) in map(_plain_link, links)
    return words(field) in " " + " ".join(words(one).strip() for one in alike) + " "


def _plain_link(url: str) -> str:
    return re.sub(r"https?://|\*/|/$", "", as_uri(url))


def _mark_as_revised(record: Record) -> None:
    """A catalogue overlays its copy only with a record that says it is the later one."""
    if (old := record.get("005")) is None:
        insert(record, latest_transaction())
    else:
        record.fields[position(record, old)] = latest_transaction()
    if record.leader.record_status == "n":
        record.leader.record_status = "c"


def differences(own: Record, amended: Record) -> list[Line]:
    """The fields that differ, among the subjects that do not. Empty if none does."""
    old, new = ([displayed(f) for f in one.fields if f.tag != "005"] for one in (own, amended))
    if old == new:
        return []
    lost, gained = Counter(old) - Counter(new), Counter(new) - Counter(old)
    lines = []
    for kind, start, end, first, last in SequenceMatcher(None, old, new, False).get_opcodes():
        if kind == "equal":
            lines += [Line(_UNCHANGED, text) for text in new[first:last] if text.startswith("6")]
        else:
            lines += [Line("removed", text) for text in old[start:end] if text in lost]
            lines += [Line("added" if one in gained else "moved", one) for one in new[first:last]]
    return lines
