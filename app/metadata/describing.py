"""A site's description: each element from the best source that has it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from pymarc import Record
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.batching import batches
from app.collections.models import Collection
from app.headings.labels import clean_text, without_final_stop
from app.headings.readers.marc_fields import label_of
from app.metadata import sheets
from app.metadata.defaults import WAYBACK, defaults_of
from app.metadata.elements import ELEMENTS, Origin, Values
from app.metadata.from_pages import Crawled, crawled
from app.metadata.languages import UNDETERMINED, Language, languages_in
from app.metadata.models import Edit
from app.metadata.wayback import archived_copy
from app.sites.addresses import canonical
from app.sites.models import Kind, SeedRow, Site
from app.sites.titles import site_name, without_furniture

SITES_AT_ONCE = 200
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_GOES_ON = re.compile(r"(?:[-–]|present|ongoing)\W*$", re.IGNORECASE)


@dataclass(frozen=True)
class Description:
    site: Site
    sources: dict[Origin, Values]
    pages: Crawled
    rows: list[SeedRow]
    wayback: str

    def origin(self, element: str, edited: bool = True) -> Origin | None:
        if edited and element in self.sources[Origin.EDITED]:
            return Origin.EDITED
        found = (one for one in list(Origin)[1:] if self.sources[one].get(element))
        return next(found, None)

    def all(self, element: str, edited: bool = True) -> list[str]:
        origin = self.origin(element, edited)
        texts = self.sources[origin][element] if origin else []
        return [one.name for one in languages_in(texts)] if element == "language" else texts

    def __getitem__(self, element: str) -> str:
        return "; ".join(self.all(element))

    @property
    def languages(self) -> list[Language]:
        return languages_in(self.all("language"))

    @property
    def language_code(self) -> str:
        return next((one.code for one in self.languages if one.code), UNDETERMINED)

    @property
    def archived(self) -> str:
        return archived_copy(self.wayback, self.site.url or self["url"])

    @property
    def years(self) -> list[str]:
        """The first and the last that the date names, or the only one."""
        found = sorted(set(_YEAR.findall(self["date"])))
        return found[:1] + found[1:][-1:]

    @property
    def bounds(self) -> list[str]:
        """The same in ISO 8601, and to the day if they are those of its captures."""
        if self.origin("date") != Origin.CAPTURES:
            return self.years
        return list(dict.fromkeys(str(day) for day in (self.pages.first, self.pages.last) if day))

    @property
    def goes_on(self) -> bool:
        return _GOES_ON.search(self["date"]) is not None

    @property
    def is_date_of_capture(self) -> bool:
        return re.search("captur|archived|crawl|harvest", self["date"], re.IGNORECASE) is not None


def describe(db: Session, collection: Collection, site: Site) -> Description:
    return next(descriptions(db, collection, [site]))


def descriptions(
    db: Session, collection: Collection, sites: Sequence[Site]
) -> Iterator[Description]:
    defaults = defaults_of(db, collection)
    wayback = "".join(defaults.get(WAYBACK, []))
    for batch in batches(sites, SITES_AT_ONCE):
        ids = [site.id for site in batch]
        edits: defaultdict[int, Values] = defaultdict(dict)
        for edit in db.scalars(select(Edit).where(Edit.site_id.in_(ids))):
            if edit.texts is not None:
                edits[edit.site_id][edit.element] = edit.texts
        rows = defaultdict(list)
        for row in db.scalars(select(SeedRow).where(SeedRow.site_id.in_(ids)).order_by(SeedRow.id)):
            rows[row.site_id].append(row)
        pages = crawled(db, batch)
        for site in batch:
            sources = _sources(site, pages[site.id], rows[site.id], edits[site.id], defaults)
            yield Description(site, sources, pages[site.id], rows[site.id], wayback)


def _sources(
    site: Site, pages: Crawled, rows: list[SeedRow], edits: Values, defaults: Values
) -> dict[Origin, Values]:
    record, sheet = site.marc_record(), _in_sheet(site, rows)
    name = site_name(pages.home_title, site.url, pages.stated.get("site_name", ""), pages.titles)
    sources: dict[Origin, Values] = {
        Origin.EDITED: edits,
        Origin.RECORD: _values_in_marc(record) if record else {},
        Origin.SHEET: sheet,
        Origin.CAPTURES: {"date": _captured(pages), "language": pages.languages},
        Origin.DEFAULT: defaults,
        Origin.PAGE: {
            **{key: [text] for key, text in pages.stated.items() if _is_telling(key, text)},
            "title": [name] if name else [],
        },
        Origin.SUPPLIED: {
            "title": [canonical(site.title)],
            "genre": ["Web sites"],
            "extent": ["1 archived website"],
        },
    }
    # The site holds the title and description that it was imported with, or was since given.
    own = sources[Origin.EDITED if site.renamed else Origin.RECORD if record else Origin.SHEET]
    of_page = (
        [name] if site.renamed else [name, pages.home_title, site_name(pages.home_title, site.url)]
    )
    is_of_page = site.kind != Kind.NAMED and site.title in of_page
    # To edit the description is also to fix the title, which may still be the page's.
    if record or (site.renamed and not is_of_page):
        own["title"] = [site.title]
    elif sheet.get("title") or not (is_of_page or site.title == site.key):
        own["title"] = [without_furniture(site.title)]
    if site.description:
        own["description"] = [site.description]
    sources[Origin.RECORD if record else Origin.SHEET]["url"] = [site.url] if site.url else []
    titled = next(origin for origin in Origin if sources[origin].get("title"))
    sources[Origin.SUPPLIED]["source"] = [_source_note(pages, titled)]
    return sources


def _in_sheet(site: Site, rows: list[SeedRow]) -> Values:
    """Where seeds were merged, the site's own row speaks first."""
    found: Values = {}
    for row in sorted(rows, key=lambda row: row.url != site.url):
        found = {
            name: texts for name, texts in sheets.values_in(row.cells).items() if texts
        } | found
    found.pop("description", None)
    return found


def _is_telling(element: str, text: str) -> bool:
    """Templates leave "..." and "admin" in their meta tags."""
    is_filler = text.casefold() in ("admin", "administrator", "super user", "author", element)
    return element in ELEMENTS and not is_filler and any(map(str.isalpha, text))


def _captured(pages: Crawled) -> list[str]:
    years = dict.fromkeys(str(day.year) for day in (pages.first, pages.last) if day)
    return [f"Captured {'-'.join(years)}"] if years else []


def _source_note(pages: Crawled, titled: Origin) -> str:
    if day := pages.home_captured or pages.last:
        basis = f"the site as captured on {_spelt_out(day)}"
    else:
        basis = "the text of the site" if pages.titles else "the list of seeds"
    title = {Origin.PAGE: "from HTML title", Origin.SUPPLIED: "from its address"}
    return f"Description based on {basis}; title {title.get(titled, 'supplied by the collector')}."


def _spelt_out(day: date) -> str:
    return f"{day:%B} {day.day}, {day.year}"


def _values_in_marc(record: Record) -> Values:
    def texts(code: str, *tags: str) -> list[str]:
        fields = (f for f in record.get_fields(*tags) if f.tag != "264" or f.indicator2 == "1")
        return [clean_text(text) for field in fields for text in field.get_subfields(code)]

    def names(*tags: str) -> list[str]:
        return [_bare(label_of(field)) for field in record.get_fields(*tags)]

    fixed = "".join(field.data or "" for field in record.get_fields("008"))
    values = {
        "creator": names("100", "110", "111"),
        "contributor": names("700", "710", "711", "720"),
        "publisher": list(map(_bare, texts("b", "264", "260")))[:1],
        "date": list(map(_bare, texts("c", "264", "260") or texts("a", "362")))[:1],
        "language": texts("a", "041") or [fixed[35:38].strip("| ")],
        "genre": names("655"),
        "extent": list(map(_bare, texts("a", "300")))[:1],
        "relation": list(map(_bare, texts("t", "773"))),
        "rights": texts("a", "540", "506"),
        "source": texts("a", "588"),
    }
    return {name: list(dict.fromkeys(filter(None, found))) for name, found in values.items()}


def _bare(text: str) -> str:
    return without_final_stop(text.rstrip(" ,:;/"))
