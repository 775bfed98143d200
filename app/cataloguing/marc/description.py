"""The fields that describe an archived site, each made from an element of its description."""

import re
from collections.abc import Callable
from functools import lru_cache

from pymarc import Field, Record

from app.cataloguing.marc.fields import clipped, data_field, sentence
from app.cataloguing.marc.languages import characters_not_filed
from app.db import now
from app.headings.labels import search_key
from app.headings.record import Kind
from app.metadata.describing import Description
from app.metadata.elements import Origin
from app.metadata.names import kind_of_name, personal_parts
from app.metadata.rights import statement_and_uri
from app.metadata.wayback import as_uri
from app.settings import settings
from app.subjects.names import coded_name
from app.vocabulary.builtin import main_headings

KEY_PREFIX = "(Aboutness)"

# Language material, an integrating resource, in Unicode, at the minimal level, with ISBD marks.
_LEADER = "00000nai a22000007i 4500"
_OTHER_TITLE = re.compile(r" ?: (?=\w)")


def new_record(about: Description) -> Record:
    site, agency = about.site, settings().organisation_code
    names = _creators(about, may_be_main=True)
    fields = [
        Field("001", data=f"aboutness{site.id:08d}"),
        *([Field("003", data=agency)] if agency else []),
        latest_transaction(),
        Field("006", data="m     o  d        "),
        Field("007", data="cr |||||||||||"),
        Field("008", data=_fixed_data(about)),
        *_capture_dates(about),
        *data_field("035", "  ", ("a", clipped(KEY_PREFIX + site.key))),
        *data_field("040", "  ", ("a", agency), ("b", agency and "eng"), ("c", agency)),
        *_language_codes(about),
        *names,
        *_title(about, has_main_entry=any(field.tag < "200" for field in names)),
        *_title_of_page(about),
        *_publication(about),
        *data_field("336", "  ", ("a", "text"), ("b", "txt"), ("2", "rdacontent")),
        *data_field("337", "  ", ("a", "computer"), ("b", "c"), ("2", "rdamedia")),
        *data_field("338", "  ", ("a", "online resource"), ("b", "cr"), ("2", "rdacarrier")),
        *(field for make in _FIELDS.values() for field in make(about)),
        *archived_copy(about),
    ]
    return Record(leader=_LEADER, fields=sorted(fields, key=lambda field: field.tag))


def edited_fields(about: Description) -> list[Field]:
    """What she typed of a site that has a record of its own, as fields that can be added to it."""
    makers = _FIELDS | {
        "creator": lambda about: _creators(about, may_be_main=False),
        "title": lambda about: data_field("246", "1 ", ("a", clipped(about["title"]))),
        "date": lambda about: data_field("500", "  ", ("a", sentence(about["date"]))),
        "publisher": lambda about: data_field("264", " 1", ("b", clipped(about["publisher"]))),
    }
    edited = (make for name, make in makers.items() if about.origin(name) == Origin.EDITED)
    return [field for make in edited for field in make(about)]


def latest_transaction() -> Field:
    return Field("005", data=f"{now():%Y%m%d%H%M%S}.0")


def archived_copy(about: Description) -> list[Field]:
    link = about.archived
    return data_field("856", "41", ("u", link), ("z", link and "Archived site"))


def _fixed_data(about: Description) -> str:
    """An updating website, online. The years of its captures are not those of its life."""
    years = [] if about.is_date_of_capture else about.years
    if years and about.goes_on:
        dates = f"c{years[0]}9999"
    else:
        dates = f"d{years[0]}{years[1]}" if years[1:] else f"u{''.join(years) or 'uuuu'}uuuu"
    return f"{about.site.added_at:%y%m%d}{dates}xx uu w o    ||    2{about.language_code} d"


def _capture_dates(about: Description) -> list[Field]:
    days = dict.fromkeys(day for day in (about.pages.first, about.pages.last) if day)
    return data_field("033", "20" if len(days) > 1 else "00", *(("a", f"{d:%Y%m%d}") for d in days))


def _language_codes(about: Description) -> list[Field]:
    codes = [("a", one.code) for one in about.languages if one.code]
    return data_field("041", "  ", *codes) if len(codes) > 1 else []


def _title(about: Description, has_main_entry: bool) -> list[Field]:
    title = clipped(about["title"]).removesuffix(".") + "."  # whatever other mark it ends with
    proper, *other = _OTHER_TITLE.split(title, maxsplit=1)
    subfields = [("a", f"{proper} :"), ("b", other[0])] if other and proper else [("a", title)]
    not_filed = characters_not_filed(title, about.language_code)
    return data_field("245", f"{has_main_entry:d}{not_filed}", *subfields)


def _title_of_page(about: Description) -> list[Field]:
    """What was cleaned away can still be searched for."""
    whole = clipped(about.pages.home_title)
    if about.origin("title") != Origin.PAGE or search_key(whole) == search_key(about["title"]):
        return []
    return data_field("246", "1 ", ("i", "HTML title:"), ("a", whole))


def _publication(about: Description) -> list[Field]:
    creator = about.all("creator")[:1] if about.origin("creator") != Origin.PAGE else []
    publisher = clipped(about["publisher"]) or "".join(f"[{_direct(one)}]" for one in creator)
    date = about["date"]
    if about.is_date_of_capture:
        date = "".join(f"[not after {year}]" for year in about.years[:1])
    return data_field(
        "264",
        " 1",
        ("a", "[Place of publication not identified] :"),
        ("b", f"{publisher or '[publisher not identified]'},"),
        ("c", date if date.endswith("]") else sentence(date) or "[date not identified]"),
    )


def _direct(name: str) -> str:
    if kind_of_name(name, Origin.SHEET) != Kind.PERSON:
        return clipped(name)
    surname, forenames, *suffix = personal_parts(name)[0].split(", ")
    return " ".join([forenames, surname, *suffix])


def _creators(about: Description, may_be_main: bool) -> list[Field]:
    fields = _names(about, "creator")
    if may_be_main and fields and fields[0].tag != "720":
        fields[0].tag = "1" + fields[0].tag[1:]
    return fields


def _names(about: Description, role: str) -> list[Field]:
    origin = None if role == "collector" else about.origin(role)
    return [field for name in about.all(role) for field in _name(clipped(name), role, origin)]


def _name(name: str, role: str, origin: Origin | None) -> list[Field]:
    kind = kind_of_name(name, origin)
    if kind is None:
        return data_field("720", "  ", ("a", name), ("e", role))
    indicator, parts = coded_name(name, kind)
    code, last = parts.pop()
    parts.append((code, last if last.endswith("-") else f"{last},"))
    return data_field(
        "700" if kind == Kind.PERSON else "710", f"{indicator} ", *parts, ("e", f"{role}.")
    )


def _extent(about: Description) -> list[Field]:
    extent = clipped(about["extent"])
    if not extent or about.origin("extent") == Origin.SUPPLIED:
        extent = "1 online resource"
    elif "online resource" not in extent:
        extent = f"1 online resource ({extent})"
    return data_field("300", "  ", ("a", extent))


def _date_note(about: Description) -> list[Field]:
    return (
        data_field("500", "  ", ("a", sentence(about["date"]))) if about.is_date_of_capture else []
    )


def _rights(about: Description) -> list[Field]:
    statement, uri = statement_and_uri(about["rights"])
    return data_field("540", "  ", ("a", sentence(statement) or uri), ("u", as_uri(uri)))


def _language_note(about: Description) -> list[Field]:
    *first, last = [one.name for one in about.languages] or [""]
    names = f"{', '.join(first)} and {last}" if first else last
    return data_field("546", "  ", ("a", names and sentence(f"In {names}")))


def _genres(about: Description) -> list[Field]:
    terms = ((term, " 0" if is_lcsh(term) else " 4") for term in about.all("genre"))
    return [one for term, coded in terms for one in data_field("655", coded, ("a", sentence(term)))]


@lru_cache(1_000)
def is_lcsh(term: str) -> bool:
    return term in main_headings().labels


def _relations(about: Description) -> list[Field]:
    titles = map(clipped, about.all("relation"))
    return [field for title in titles for field in data_field("773", "0 ", ("t", title))]


def _live_site(about: Description) -> list[Field]:
    url = as_uri(about["url"])
    return data_field("856", "40", ("u", url), ("z", url and about.archived and "Live site"))


# The elements whose fields do not depend on the rest of the record.
_FIELDS: dict[str, Callable[[Description], list[Field]]] = {
    "extent": _extent,
    "date": _date_note,
    "description": lambda about: data_field("520", "  ", ("a", clipped(about["description"]))),
    "rights": _rights,
    "language": _language_note,
    "source": lambda about: data_field("588", "0 ", ("a", sentence(about["source"]))),
    "genre": _genres,
    "contributor": lambda about: _names(about, "contributor"),
    "collector": lambda about: _names(about, "collector"),
    "relation": _relations,
    "url": _live_site,
}
