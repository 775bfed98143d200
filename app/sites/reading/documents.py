"""From the body of a web page or a file to its title and text."""

import codecs
import io
import re
from dataclasses import dataclass

from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5
from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError

from app.errors import InputError, LimitError
from app.sites.addresses import canonical
from app.sites.reading import html
from app.sites.reading.meta_tags import stated_in
from app.sites.reading.pdf import read_pdf

HTML, PLAIN, PDF = "text/html", "text/plain", "application/pdf"
MAX_BYTES = {HTML: 10_000_000, PLAIN: 20_000_000, PDF: 100_000_000}

_KINDS = {HTML: HTML, "application/xhtml+xml": HTML, PLAIN: PLAIN, PDF: PDF}
_UNDECLARED = ("", "application/octet-stream", "no-type")
_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w:.-]+)", re.IGNORECASE | re.ASCII)
_SUFFIXES = {"html": HTML, "htm": HTML, "xhtml": HTML, "shtml": HTML, "txt": PLAIN, "pdf": PDF}
_MARKUP = re.compile(r"\s*<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_DATA = re.compile(r'\s*(?:<\?xml|(?:\[\s*)?\{\s*")')
# Servers often send these as plain text.
_NOT_PROSE = re.compile(
    r"/(?:robots|ads|humans)\.txt$|/xmlrpc\.php$"
    r"|\.(?:m?js|css|htc|json|map|ico|svg|xml|woff2?|ttf|eot|m3u8?|md5)$",
    re.IGNORECASE,
)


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
    """HTML, PLAIN or PDF for what can be read as a page. `name` is its address or file name."""
    media_type = content_type.partition(";")[0].strip().lower()
    path = name.partition("?")[0] if "://" in name else name
    if media_type in _UNDECLARED:
        return _SUFFIXES.get(path.rpartition(".")[2].lower())
    kind = _KINDS.get(media_type)
    return None if kind == PLAIN and _NOT_PROSE.search(path) else kind


def decompressed(body: bytes, content_encoding: str, kind: str) -> bytes:
    """Undoes gzip, deflate or brotli, stopping just past the size that `kind` may have."""
    if not content_encoding:
        return body
    headers = {"Content-Encoding": content_encoding}
    response = HTTPResponse(io.BytesIO(body), headers, preload_content=False)
    try:
        return response.read(MAX_BYTES[kind] + 1, decode_content=True)
    except DecodeError:
        return body  # Some archives store the body decoded and leave the header as it was.


def read_document(body: bytes, kind: str, content_type: str = "") -> Document:
    if len(body) > MAX_BYTES[kind]:
        raise LimitError(f"It is larger than the {MAX_BYTES[kind] // 10**6} MB a page may be.")
    if kind == PDF or body.startswith(b"%PDF-"):
        return Document(*read_pdf(body))
    text = bytes_to_str(body, _encoding(body, kind, content_type))
    if "\0" in text[:1000]:
        raise InputError("It is said to be text, but holds binary data.")
    if kind == HTML or is_markup(text):
        return from_markup(text)
    if _DATA.match(text):
        raise InputError("It is said to be text, but holds XML or JSON.")
    return Document("", text)


def is_markup(text: str) -> bool:
    return _MARKUP.match(text) is not None


def from_markup(markup: str) -> Document:
    return Document(*html.title_and_text(markup), markup)


def _encoding(body: bytes, kind: str, content_type: str) -> str:
    """As in a browser: a byte-order mark, then the server's word, then the page's own."""
    if body.startswith(codecs.BOM_UTF8):
        return "utf-8"
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    declared = _CHARSET.search(content_type)
    encoding = declared and map_encoding_to_html5(declared[1], fallback_utf8=False)
    return encoding or detect_encoding(body, from_html_meta=kind == HTML) or "utf-8"
