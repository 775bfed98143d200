"""From the body of a web page or a file to its title and text."""

import io
import re
from dataclasses import dataclass
from typing import Any

from resiliparse.parse.encoding import detect_encoding, map_encoding_to_html5
from resiliparse.parse.html import HTMLTree
from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError

from app.errors import InputError, LimitError
from app.files.encodings import decoded, is_binary
from app.sites.addresses import canonical
from app.sites.cleaning.prose import one_line
from app.sites.reading import html
from app.sites.reading.pdf import read_pdf
from app.sites.reading.typeset import mended

HTML, PLAIN, PDF = "text/html", "text/plain", "application/pdf"
MAX_BYTES = {HTML: 10_000_000, PLAIN: 20_000_000, PDF: 100_000_000}

_KINDS = {HTML: HTML, "application/xhtml+xml": HTML, PLAIN: PLAIN, PDF: PDF}
_NEVER_A_PAGE = re.compile(r"(?:image|audio|video|font)/|.*(?:script|json|css)")
_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w:.-]+)", re.IGNORECASE | re.ASCII)
_SUFFIXES = {"html": HTML, "htm": HTML, "xhtml": HTML, "shtml": HTML, "txt": PLAIN, "pdf": PDF}
_MARKUP = re.compile(
    r"\s*+(?:<(?:\?|!--)[^>]*+>\s*+)*+<(?:!doctype html|html|head|title|body)\b", re.IGNORECASE
)
_DATA = re.compile(r'\s*(?:<\?xml|(?:\[\s*)?\{\s*")')
# Servers often send these as plain text.
_NOT_PROSE = re.compile(
    r"/(?:robots|ads|humans)\.txt$|/xmlrpc\.php$"
    r"|\.(?:m?js|css|htc|json|map|ico|svg|xml|woff2?|ttf|eot|m3u8?|md5)$",
    re.IGNORECASE,
)
# For each thing that a record needs, the tags that may give it, the most deliberate first.
_NAMES = {
    "title": ("dc.title",),
    "site_name": ("og:site_name", "application-name"),
    "description": ("dc.description", "dc.abstract", "description", "og:description"),
    "creator": ("dc.creator", "author"),
    "contributor": ("dc.contributor",),
    "publisher": ("dc.publisher", "publisher"),
    "rights": ("dc.rights", "dc.license", "copyright"),
}
_META = re.compile(
    r"""<meta\s(?:[^<>"']++|"[^"]{0,5000}+"|'[^']{0,5000}+'){0,60}+>""", re.IGNORECASE
)
_HEAD_CHARACTERS = 200_000
_LONGEST_VALUE = 2_000


@dataclass(frozen=True)
class Document:
    title: str
    text: str
    markup: str = ""

    @property
    def stated(self) -> dict[str, str]:
        return stated_in(self.markup)

    def forwards_to(self, url: str) -> str | None:
        """Where a page that says little but "you are being redirected" sends the browser."""
        target = self.markup and len(self.text) < 200 and html.refresh_target(self.markup, url)
        return target if target and canonical(target) != canonical(url) else None


def kind_of(content_type: str, name: str) -> str | None:
    """HTML, PLAIN or PDF for what can be read as a page. `name` is its address or file name.

    Of several types, parted by commas, the last that can be read counts, as in a browser.
    """
    types = [value.partition(";")[0].strip(' \t"').lower() for value in content_type.split(",")]
    path = name.partition("?")[0] if "://" in name else name
    if kinds := [_KINDS[media_type] for media_type in types if media_type in _KINDS]:
        return None if kinds[-1] == PLAIN and _NOT_PROSE.search(path) else kinds[-1]
    return _SUFFIXES.get(path.rpartition(".")[2].lower()) if is_vague(content_type) else None


def is_vague(content_type: str) -> bool:
    """Whether a body of this type may be a page: servers have called pages all sorts of things."""
    media_type = content_type.partition(";")[0].strip().lower()
    return media_type not in _KINDS and not _NEVER_A_PAGE.match(media_type)


def kind_by_opening(opening: bytes) -> str | None:
    if opening.startswith(b"%PDF-"):
        return PDF
    return HTML if is_markup("".join(decoded([opening[:4096]]))) else None


def decompressed(body: bytes, content_encoding: str, kind: str) -> bytes:
    """Undoes gzip, deflate, brotli or zstd, stopping just past the size that `kind` may have."""
    if not content_encoding:
        return body
    headers = {"Content-Encoding": content_encoding}
    response = HTTPResponse(io.BytesIO(body), headers, preload_content=False)
    try:
        return response.read(MAX_BYTES[kind] + 1, decode_content=True)
    except DecodeError:
        return body  # Some archives store the body decoded and leave the header as it was.


def read_document(body: bytes, kind: str, content_type: str = "", file: str = "") -> Document:
    """`file` names a page that came as a file, and so may be read in an encoding that she names."""
    check_size(len(body), kind)
    if kind == PDF or body.startswith(b"%PDF-"):
        return Document(*read_pdf(body))
    declared = "" if file and kind == PLAIN else _charset(body, kind, content_type)
    text = "".join(decoded([body], file, declared))
    if is_binary(text):
        raise InputError("It is said to be text, but holds binary data.")
    if kind == HTML or is_markup(text):
        return from_markup(text)
    if _DATA.match(text) and not file:
        raise InputError("It is said to be text, but holds XML or JSON.")
    return Document("", mended(text))


def check_size(size: int, kind: str) -> None:
    if size > MAX_BYTES[kind]:
        raise LimitError(f"It is larger than the {MAX_BYTES[kind] // 10**6} MB a page may be.")


def is_markup(text: str) -> bool:
    return _MARKUP.match(text) is not None


def from_markup(markup: str) -> Document:
    return Document(*html.title_and_text(markup), markup)


def _charset(body: bytes, kind: str, content_type: str) -> str:
    """As in a browser: the server's word, and then the page's own."""
    declared = _CHARSET.search(content_type)
    encoding = declared and map_encoding_to_html5(declared[1], fallback_utf8=False)
    return encoding or detect_encoding(body, from_html_meta=kind == HTML) or ""


def stated_in(markup: str) -> dict[str, str]:
    tags: Any = HTMLTree.parse("".join(_META.findall(markup, 0, _HEAD_CHARACTERS))).head
    given: dict[str, str] = {}
    for tag in tags.child_nodes.values() if tags else ():
        name = (tag.getattr("name") or tag.getattr("property") or "").lower()
        if content := one_line(tag.getattr("content") or "", _LONGEST_VALUE):
            given.setdefault(name.replace("dcterms.", "dc."), content)
    found = {key: [given[name] for name in names if name in given] for key, names in _NAMES.items()}
    return {key: values[0] for key, values in found.items() if values}
