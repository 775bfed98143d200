"""Searching LCSH at id.loc.gov, and fetching one record."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlencode

from app.errors import InputError, LimitError, NotFoundError, UnavailableError
from app.headings.identifiers import LC_AUTHORITIES, canonical_uri, is_lc_uri
from app.headings.labels import clean_text
from app.headings.loc import requesting
from app.headings.readers.loc_hits import read_hits
from app.headings.readers.rdf import read_rdf_xml
from app.headings.record import HeadingRecord

HITS = 30
_AUTHORISED = f"{LC_AUTHORITIES}subjects/collection_LCSHAuthorizedHeadings"


def search_loc(text: str) -> list[HeadingRecord]:
    """Headings by keyword, or the one with a control number. A hit has most of its record."""
    if is_lc_uri(uri := canonical_uri(text)):
        return [fetch_record(str(uri))]
    if not (words := clean_text(text)):
        return []
    query = urlencode({"q": words, "count": HITS, "searchtype": "keyword", "memberOf": _AUTHORISED})
    path = f"/authorities/subjects/suggest2?{query}"
    body = requesting.get(path)
    with _understood(path):
        return list(read_hits(json.loads(body or b"")))


def fetch_record(uri: str, *, fresh: bool = False) -> HeadingRecord:
    # Only the path of a well-formed LC id is used, so no file or form chooses what is fetched.
    uri = canonical_uri(uri) or uri
    if not is_lc_uri(uri):
        raise InputError("Only the Library of Congress's headings can be fetched from id.loc.gov.")
    path = f"/authorities/{uri.removeprefix(LC_AUTHORITIES)}.madsrdf.rdf"
    body = requesting.get(path, fresh=fresh)
    if body is None:
        raise NotFoundError(f"id.loc.gov has no record {uri.rpartition('/')[2]}.")
    with _understood(path):
        records = read_rdf_xml(io.BytesIO(body), path, "en", skip=lambda place, reason: None)
        return {record.uri: record for record in records}[uri]


@contextmanager
def _understood(path: str) -> Iterator[None]:
    try:
        yield
    except (InputError, LimitError, ValueError, KeyError, RecursionError) as error:
        requesting.forget(path)
        raise UnavailableError(
            "The answer from id.loc.gov could not be read. The service may be down for a while."
        ) from error
