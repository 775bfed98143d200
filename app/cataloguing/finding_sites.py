"""Which site a row or a catalogue record speaks of."""

from collections import defaultdict
from collections.abc import Iterable

from pymarc import JSONReader, Record
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.cataloguing.marc.description import KEY_PREFIX
from app.collections.models import Collection
from app.errors import InputError
from app.headings.labels import clean_text, search_key
from app.sites.addresses import canonical, web_address
from app.sites.models import Alias, Site
from app.sites.reading.marc import site_address

Name = tuple[str, str]  # a kind of name, and a site's name of that kind


class SiteFinder:
    """An address must be the site's own: a record of one blog is not about the rest of its host."""

    def __init__(self, db: Session, collection: Collection) -> None:
        self._sites: defaultdict[Name, set[int]] = defaultdict(set)
        ours = Site.collection_id == collection.id
        sites = select(Site.id, Site.key, Site.url, Site.title, Site.marc).where(ours)
        for site_id, key, url, title, marc in db.execute(sites):
            numbers = _control_numbers(next(iter(JSONReader(marc)))) if marc else []
            self._enter(site_id, [*_keys(key), _address(url), _title(title), *numbers])
        aliases = select(Alias.site_id, Alias.key, Alias.url).join(Site).where(ours)
        for site_id, key, url in db.execute(aliases):
            self._enter(site_id, [*_keys(key), _address(url)])

    def _enter(self, site_id: int, names: Iterable[Name]) -> None:
        for name in names:
            if name[1]:
                self._sites[name].add(site_id)

    def named(self, text: str) -> int:
        """By its key, its address or its title."""
        return self._one([*_keys(text), _address(text), _title(text)], text)

    def of_record(self, record: Record) -> int:
        ids = [text for field in record.get_fields("035") for text in field.get_subfields("a")]
        ours = [text.removeprefix(KEY_PREFIX) for text in ids if text.startswith(KEY_PREFIX)]
        address, title = site_address(record) or "", record.title or ""
        names = [*(name for key in ours for name in _keys(key)), *_control_numbers(record)]
        names.append(_address(address))
        if not address:
            names += [*(("key", field.data or "") for field in record.get_fields("001"))]
        # Two sites can share a title, so it cannot overrule an address that is unknown here.
        return self._one(names if address else [*names, _title(title)], address or title)

    def _one(self, names: list[Name], shown: str) -> int:
        found = [self._sites[name] for name in names if name in self._sites]
        for sites in found:
            if len(sites) == 1:
                return next(iter(sites))
        if found:
            raise InputError(f"{len(found[0])} sites go by “{shown[:200]}”. Give the site's key.")
        raise InputError(f"There is no site “{shown[:200]}” in this collection.")


def _keys(key: str) -> list[Name]:
    return [("key", key), ("key in any case", clean_text(key).casefold())]


def _address(text: str) -> Name:
    return "address", canonical(web_address(text) or "")


def _title(text: str) -> Name:
    return "title", search_key(text)


def _control_numbers(record: Record) -> list[Name]:
    """Two catalogues can use one number, so it counts only together with the title."""
    title = search_key(record.title or "")
    return [("control number", f"{field.data} {title}") for field in record.get_fields("001")]
