"""The address at which a collection's archived copies are replayed."""

import re
from urllib.parse import quote, urlsplit, urlunsplit

from app.errors import InputError
from app.sites.addresses import is_web_address

_CAPTURE = re.compile(r"/(?:\d{14}(?:[a-z]{2}_)?|\d*\*)(?:/.*)?$|/https?://.*")
_ARCHIVE_IT = re.compile(r"https?://(?:\w+\.)?archive-it\.org/(?:\d+/)?collections/(\d+)\b.*")
_LONE_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
_RESERVED = "%/:?@!$&'()*+,;="


def wayback_prefix(typed: str) -> str:
    """From the prefix, the address of any archived page, or Archive-It's page of a collection."""
    typed = typed.strip()
    address = typed if "://" in typed[:10] else f"https://{typed}"
    if listed := _ARCHIVE_IT.fullmatch(address):
        return f"https://wayback.archive-it.org/{listed[1]}/"
    if not is_web_address(address) or " " in address or not re.search(r"[.:]", address[6:]):
        example = "https://wayback.archive-it.org/1068/"
        raise InputError(f"Give a web address, such as {example}", field="wayback")
    return _CAPTURE.sub("", address).rstrip("/") + "/"


def archived_copy(prefix: str, url: str) -> str:
    """The list of all captures, which stays right as the site is crawled again."""
    return f"{as_uri(prefix)}*/{as_uri(url)}" if prefix and is_web_address(url) else ""


def as_uri(url: str) -> str:
    """In ASCII, as RFC 3986 has it. What is encoded already stays as it is."""
    if not is_web_address(url):
        return _encoded(url)
    scheme, host, *rest = urlsplit(url)
    try:
        host = host.encode("idna").decode()
    except UnicodeError:
        host = _encoded(host)
    return urlunsplit([scheme, host, *map(_encoded, rest)])


def _encoded(text: str) -> str:
    return quote(_LONE_PERCENT.sub("%25", text), safe=_RESERVED)
