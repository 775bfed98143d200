"""EAD 2002: the collection as a finding aid, with a component for each site.

ArchivesSpace refuses a collection that lacks a title, an identifier, a date or an extent that
starts with a number, and a digital object that lacks a title. So all of these are always written.
"""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from app.cataloguing.exports.entries import GENRE, Entry
from app.cataloguing.marc.description import is_lcsh
from app.cataloguing.marc.matching import thesaurus_of
from app.collections.models import Collection
from app.files.xml_writing import add, add_text, serialised
from app.headings.identifiers import is_source_code
from app.headings.record import Kind
from app.metadata.describing import Description
from app.metadata.languages import Language
from app.metadata.names import kind_of_name
from app.metadata.wayback import as_uri

_NAMESPACES = {
    "xmlns": "urn:isbn:1-931666-22-9",
    "xmlns:xlink": "http://www.w3.org/1999/xlink",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:schemaLocation": "urn:isbn:1-931666-22-9 http://www.loc.gov/ead/ead.xsd",
}
_ACCESS_POINTS = {
    "600": "persname", "610": "corpname", "611": "corpname", "630": "title", "651": "geogname",
    GENRE: "genreform",
}  # fmt: skip
_NAMES = {Kind.PERSON: "persname", Kind.BODY: "corpname", None: "name"}
_RELATORS = {"creator": "cre", "contributor": "ctb", "collector": "col"}
_NOTES = {
    "description": "scopecontent", "rights": "userestrict", "relation": "relatedmaterial",
    "source": "processinfo",
}  # fmt: skip
# The lengths of ArchivesSpace's columns.
LONGEST_COLLECTION_ID, LONGEST_ID = 50, 255


def write_ead(collection: Collection, entries: Sequence[Entry]) -> bytes:
    root = Element("ead", _NAMESPACES)
    header = add(root, "eadheader", langencoding="iso639-2b", dateencoding="iso8601")
    add(header, "eadid", collection.slug)
    add(header, "filedesc/titlestmt/titleproper", collection.name)
    add(header, "profiledesc/langusage/language", "English", langcode="eng", scriptcode="Latn")
    whole = add(root, "archdesc", level="collection")
    _identify_collection(add(whole, "did"), collection, [entry.about for entry in entries])
    add_text(whole, "scopecontent/p", collection.description)
    components = add(whole, "dsc")
    for entry in entries:
        _component(add(components, "c", level="item"), entry)
    return serialised(root)


def _identify_collection(did: Element, collection: Collection, sites: list[Description]) -> None:
    add(did, "unittitle", collection.name)
    add(did, "unitid", collection.slug[:LONGEST_COLLECTION_ID])
    years = sorted({year for about in sites for year in about.years})
    years = years[:1] + years[1:][-1:]
    _date(did, "-".join(years) or "undated", years)
    add(did, "physdesc/extent", f"{len(sites)} archived websites")
    for collector in dict.fromkeys(name for about in sites for name in about.all("collector")):
        add(did, "repository/corpname", collector)
    _languages(did, list(dict.fromkeys(one for about in sites for one in about.languages)))


def _component(component: Element, entry: Entry) -> None:
    about, did = entry.about, add(component, "did")
    add(did, "unittitle", about["title"])
    add(did, "unitid", about.site.key[:LONGEST_ID])
    if about["date"]:
        _date(did, about["date"], about.bounds)
    for role, relator in _RELATORS.items():
        for name in about.all(role):
            tag = _NAMES[kind_of_name(name, about.origin(role))]
            add(add(did, "origination", label=role), tag, name, role=relator, source="local")
    add_text(did, "physdesc/extent", about["extent"])
    _languages(did, about.languages)
    for label, url in (("archived site", about.archived), ("live site", as_uri(about["url"]))):
        if url:
            link = {"type": "simple", "href": url, "title": f"{about['title']} ({label})"}
            link |= {"actuate": "onRequest", "show": "new"}
            add(did, "dao", **{f"xlink:{name}": value for name, value in link.items()})
    for element, tag in _NOTES.items():
        for text in about.all(element):
            add(component, f"{tag}/p", text)
    if about["publisher"]:
        add(component, "odd/p", f"Published by {about['publisher']}")
    if entry.subjects or entry.keywords or entry.genres:
        _access_points(add(component, "controlaccess"), entry)


def _date(did: Element, text: str, bounds: list[str]) -> None:
    add(did, "unitdate", text, normal="/".join(bounds), type="inclusive" if bounds[1:] else None)


def _languages(did: Element, languages: list[Language]) -> None:
    if languages:
        material = add(did, "langmaterial")
        for language in languages:
            add(material, "language", language.name, langcode=language.code).tail = ", "
        material[-1].tail = None


def _access_points(access: Element, entry: Entry) -> None:
    for field in entry.subjects:
        thesaurus = thesaurus_of(field).partition("/")[0]
        source = thesaurus if is_source_code(thesaurus) else "local"
        tag = _ACCESS_POINTS.get(field.tag, "subject")
        add(access, tag, field.text, source=source, authfilenumber=field.uri)
    for keyword in entry.keywords:
        add(access, "subject", keyword, source="local")
    for genre in entry.genres:
        add(access, "genreform", genre, source="lcsh" if is_lcsh(genre) else "local")
