"""Seeds from catalogue records of sites."""

from collections.abc import Iterator

from pymarc import Record

from app.files.marc import read_marc
from app.files.sources import Source
from app.sites.addresses import original_address, web_address
from app.sites.reading.entries import Origin, Seed, Skip

_RELATED_RESOURCE = "2"
_RESOLVERS = ("/resolve?", "//purl.", "//hdl.handle.net/", "doi.org/")


def read_site_records(source: Source) -> Iterator[Seed | Skip]:
    damaged: list[Skip] = []
    with source.open() as stream:
        records = read_marc(
            stream, source.name, lambda at, why: damaged.append(Skip(Origin(at), why))
        )
        for place, record in records:
            yield _seed(record, Origin(place))
    yield from damaged


def _seed(record: Record, origin: Origin) -> Seed | Skip:
    url = site_address(record)
    if not url:
        return Skip(origin, "The record has no web address in 856 $u.")
    title = " ".join(_subfields(record, "245", "abnp")).rstrip(" /:;=,.")
    description = " ".join(_subfields(record, "520", "ab"))
    return Seed(origin, url, title=title, description=description, marc=record.as_json())


def site_address(record: Record) -> str | None:
    """856 may hold only a library's resolver. Columbia then has the site in 920."""
    links = [
        link
        for field in record.get_fields("920") + record.get_fields("856")
        if field.indicator2 != _RELATED_RESOURCE
        for link in field.get_subfields("u")
        if web_address(link)
    ]
    links.sort(key=lambda link: (_is_resolver(link), original_address(link) != link))
    return web_address(links[0]) if links else None


def _is_resolver(link: str) -> bool:
    return any(sign in link for sign in _RESOLVERS)


def _subfields(record: Record, tag: str, codes: str) -> Iterator[str]:
    for field in record.get_fields(tag):
        for code, value in field.subfields:
            if code in codes:
                yield value.strip()
            elif code == "h" and value.rstrip().endswith((":", "=")):
                yield value.rstrip()[-1]  # The medium is dropped, but not the mark that follows it.
