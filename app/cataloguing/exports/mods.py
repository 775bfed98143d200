"""MODS 3.6, mapped as LC maps MARC to it."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from app.cataloguing.exports.entries import GENRE, Entry
from app.cataloguing.marc.areas import area_codes
from app.cataloguing.marc.description import is_lcsh
from app.cataloguing.marc.languages import characters_not_filed
from app.cataloguing.marc.matching import thesaurus_of
from app.collections.models import Collection
from app.files.xml_writing import add, add_text, serialised
from app.headings.record import Kind
from app.metadata.describing import Description
from app.metadata.names import kind_of_name, personal_parts
from app.metadata.rights import statement_and_uri
from app.metadata.wayback import as_uri
from app.settings import settings
from app.subjects.fields import SubjectField

_NAMESPACES = {
    "xmlns": "http://www.loc.gov/mods/v3",
    "xmlns:xlink": "http://www.w3.org/1999/xlink",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:schemaLocation": "http://www.loc.gov/mods/v3 "
    "http://www.loc.gov/standards/mods/v3/mods-3-6.xsd",
}
_NAME_TYPES = {"600": "personal", "610": "corporate", "611": "conference"}
_MAIN = {"630": "titleInfo/title", "648": "temporal", "651": "geographic", GENRE: "genre"}
_SUBDIVISIONS = {"x": "topic", "y": "temporal", "z": "geographic", "v": "genre"}


def write_mods(_: Collection, entries: Sequence[Entry]) -> bytes:
    root = Element("modsCollection", _NAMESPACES)
    for entry in entries:
        _record(add(root, "mods", version="3.6"), entry)
    return serialised(root)


def _record(mods: Element, entry: Entry) -> None:
    about = entry.about
    _title(add(mods, "titleInfo"), about)
    for role in ("creator", "contributor", "collector"):
        for name in about.all(role):
            _name(mods, name, kind_of_name(name, about.origin(role)), role)
    add(mods, "typeOfResource", "text")
    for genre in entry.genres:
        add(mods, "genre", genre, authority="lcsh" if is_lcsh(genre) else None)
    _origin(add(mods, "originInfo"), about)
    _languages(mods, about)
    physical = add(mods, "physicalDescription")
    add(physical, "form", "electronic", authority="marcform")
    add_text(physical, "extent", about["extent"])
    add(physical, "digitalOrigin", "born digital")
    add_text(mods, "abstract", about["description"])
    add_text(mods, "note", about["source"], type="source of description")
    _subjects(mods, entry)
    for relation in about.all("relation"):
        add(add(mods, "relatedItem", type="host"), "titleInfo/title", relation)
    _links(mods, about)
    statement, uri = statement_and_uri(about["rights"])
    rights = {"type": "use and reproduction", "xlink:href": as_uri(uri)}
    add_text(mods, "accessCondition", statement or uri, **rights)
    record = add(mods, "recordInfo")
    add_text(record, "recordContentSource", settings().organisation_code, authority="marcorg")
    add(record, "recordCreationDate", f"{about.site.added_at:%Y-%m-%d}", encoding="w3cdtf")
    add(record, "recordIdentifier", about.site.key, source="Aboutness")


def _title(info: Element, about: Description) -> None:
    title = about["title"]
    article = characters_not_filed(title, about.language_code)
    add_text(info, "nonSort", title[:article], xml__space="preserve")
    add(info, "title", title[article:])


def _name(mods: Element, text: str, kind: Kind | None, role: str) -> None:
    name = add(mods, "name", type=kind and ("personal" if kind == Kind.PERSON else "corporate"))
    proper, fuller, dates = personal_parts(text) if kind == Kind.PERSON else (text, "", "")
    add(name, "namePart", f"{proper} {fuller}".strip())
    add_text(name, "namePart", dates, type="date")
    add(name, "role/roleTerm", role, type="text", authority="marcrelator")


def _origin(origin: Element, about: Description) -> None:
    add_text(origin, "publisher", about["publisher"])
    tag = "dateCaptured" if about.is_date_of_capture else "dateIssued"
    add_text(origin, tag, about["date"])
    is_range = len(about.bounds) > 1 or about.goes_on
    for point, day in zip(("start", "end"), about.bounds, strict=False):
        add(origin, tag, day, encoding="w3cdtf", point=point if is_range else None)
    add(origin, "issuance", "integrating resource")


def _languages(mods: Element, about: Description) -> None:
    for one in about.languages:
        language = add(mods, "language")
        add_text(language, "languageTerm", one.code, type="code", authority="iso639-2b")
        add(language, "languageTerm", one.name, type="text")


def _subjects(mods: Element, entry: Entry) -> None:
    for field in entry.subjects:
        source = {"authority": thesaurus_of(field), "valueURI": field.uri and as_uri(field.uri)}
        if field.tag == GENRE:
            add(mods, "genre", field.text, **source)
        else:
            _terms(add(mods, "subject", **source), field)
    for code in area_codes(place for field in entry.subjects for place in field.places):
        add(mods, "subject/geographicCode", code, authority="marcgac")
    for keyword in entry.keywords:
        add(mods, "subject/topic", keyword)


def _terms(subject: Element, field: SubjectField) -> None:
    main = [(code, text) for code, text in field.terms if code not in _SUBDIVISIONS]
    if field.tag in _NAME_TYPES:
        name = add(subject, "name", type=_NAME_TYPES[field.tag])
        for code, text in main:
            is_date = code == "d" and field.tag == "600"
            add(name, "namePart", text.rstrip(","), type="date" if is_date else None)
    else:
        add(subject, _MAIN.get(field.tag, "topic"), " ".join(text for _, text in main))
    for code, text in field.terms:
        if code in _SUBDIVISIONS:
            add(subject, _SUBDIVISIONS[code], text)


def _links(mods: Element, about: Description) -> None:
    add_text(mods, "identifier", as_uri(about["url"]), type="uri")
    add_text(mods, "location/url", as_uri(about["url"]), displayLabel="Live site")
    archived = {"displayLabel": "Archived site", "usage": "primary"}
    add_text(mods, "location/url", about.archived, **archived)
