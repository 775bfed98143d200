"""Web addresses: when two name one page, and which site a page belongs to."""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote, urlsplit

MAX_ADDRESS_LENGTH = 4000

_WEB = re.compile(r"https?://", re.IGNORECASE)
_BARE = re.compile(r"(?:(?:[\w-]+\.)+[^\W\d_]{2,}|\d+(?:\.\d+){3})(?::\d+)?(?:[/?#]\S*)?")
_LABEL = r"(?:[\w-]|[^\0-\x7f])++"
_HOST = re.compile(rf"(?!https?$){_LABEL}(?:\.{_LABEL})*+|[\da-f]*+:[\da-f:.]++")
_WAYBACK = re.compile(r"https?://[^?]+?/(?:\d{4,14}(?:[a-z]{2}_)?\*?|\*)/(https?://.+)", re.I)
_FILE_NAME = re.compile(r"/[^/]+\.(?:[sx]?html?|php\d?|aspx?|jsp|cfm|cgi)$", re.IGNORECASE)
_INDEX_NAME = re.compile(r"/(?:index|default)\.(?:[sx]?html?|php|aspx?)$", re.IGNORECASE)
_TRACKING = re.compile(r"(?:utm_\w+|fbclid|gclid|phpsessid|jsessionid)=", re.IGNORECASE)


def web_address(typed: str) -> str | None:
    """The address that someone meant by `typed`, or None if it is not one."""
    typed = typed.strip().strip("<>\"'")
    if len(typed) > MAX_ADDRESS_LENGTH:
        return None
    if _BARE.fullmatch(typed):
        typed = f"http://{typed}"
    typed = original_address(typed)
    return typed if is_web_address(typed) and _HOST.fullmatch(host_of(typed)) else None


def original_address(url: str) -> str:
    """The address that a Wayback address embeds; any other as it is."""
    archived = _WAYBACK.fullmatch(url)
    return archived[1] if archived else url


def is_web_address(url: str) -> bool:
    if not _WEB.match(url) or len(url) > MAX_ADDRESS_LENGTH:
        return False
    try:
        parts = urlsplit(url)
        return (
            0 < len(parts.hostname or "") < 256
            and parts.port != 0
            and len(parts.netloc.split()) == 1
        )
    except ValueError:
        return False


def host_of(url: str) -> str:
    return (urlsplit(url).hostname or "").rstrip(".")


def plain_host(url: str) -> str:
    """The host in the one spelling that its variants share."""
    host = host_of(url).removeprefix("www.")
    if not host.isascii():
        with suppress(UnicodeError):
            return host.encode("idna").decode()
    return host


def canonical(url: str) -> str:
    """`url` without what does not tell pages apart: scheme, "www.", "index.html", tracking."""
    if not is_web_address(url):
        return url
    parts = urlsplit(url)
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    path = _INDEX_NAME.sub("", unquote(parts.path)).rstrip("/").replace("\0", "%00")
    query = "&".join(pair for pair in parts.query.split("&") if pair and not _TRACKING.match(pair))
    return f"{plain_host(url)}{port}{path}{'?' if query else ''}{query}"


def scope(url: str) -> str:
    """The folder that a seed stands for: example.org/blog for example.org/blog/home.php."""
    return _FILE_NAME.sub("", canonical(url).partition("?")[0])


def prefixes(url: str) -> Iterator[str]:
    """The page's canonical address and each folder above it, longest first."""
    address = canonical(url)
    if "?" in address:
        yield address
        address = address.partition("?")[0]
    while address:
        yield address
        address = address.rpartition("/")[0]
