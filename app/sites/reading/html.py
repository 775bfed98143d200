"""The readable text of an HTML page. The markup itself is never stored."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import filterfalse, groupby
from typing import Any
from urllib.parse import urldefrag, urljoin

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import HTMLTree

from app.errors import LimitError
from app.sites.cleaning.prose import tidy
from app.sites.reading.markup import loosened, parse

_FURNITURE = (
    "nav, aside, body > footer, [role=navigation], [role=contentinfo], #wm-ipp, "
    ".screen-reader-text, .sr-only"
)
_COOKIE_BANNERS = (
    "#onetrust-consent-sdk, #CybotCookiebotDialog, #cookie-law-info-bar, "
    + ", ".join(
        f"div[{attribute}*=cookie-{name}]"
        for attribute in ("id", "class")
        for name in ("banner", "notice", "consent", "bar")
    )
)
_BUTTON_OR_MENU = re.compile(
    r"\W*+(?:skip to [\w ]{1,25}|(?:read|learn|see|show|view) more|continue reading|(?:show )?menu"
    r"|(?:back|return) to (?:the )?top|toggle navigation|share(?: this)?|leave a (?:reply|comment)"
    r"|(?:no|\d+) (?:comments?|responses?)(?: yet)?|loading|permalink|rss|read (?:whole|full) post"
    r"|(?:older|newer) (?:posts?|entries)|follow|get every new post delivered to your inbox"
    r"|join [\d,]+ other followers|subscribe to: .{1,20}\(atom\)|tags|tagged|comment)\W*"
    r"|(?:posted (?:by|in|on)|filed under)\b[^.]{0,80}"
    r"|this entry was posted (?:by|in|on)\b.{0,400}"
    r"|\W*+(?:(?:sign|log) ?(?:in|out)|(?:(?:terms of (?:use|service)|privacy policy)\W*+)+)\W*"
    r"|(?:copyright )?© ?\d{4}[^.]{0,80}\.?(?: all rights reserved\.?)?"
    r"|.{0,90}\| (?:permalink|leave a comment|(?:no|\d+) comments?)\W*"
    r"|(?:[^|]{0,45}+\|){3,}+[^|]{0,45}",
    re.IGNORECASE,
)
_READ_ON = re.compile(r"(?<=[….\]]) (?:Continue reading|Read [Mm]ore)[ →»›>.…]*$", re.MULTILINE)
_OFF_SCREEN = re.compile(r"(?:left|top): ?-\d{4}")  # where spammers put their links
_SHALLOW_LISTS = "body > ul, body > * > ul, body > * > * > ul"
# "Your browser needs JavaScript" has one of these names in any language.
_NEEDS_MORE = re.compile(r"javascript|frames|browser|flash|plug-?in", re.IGNORECASE)
_LITTLE = 300
_SENTENCE = 60


def title_and_text(markup: str) -> tuple[str, str]:
    """As a browser of today shows it or, if that is much less, as its author meant it."""
    tree = parse(markup)
    unscripted = sum(len(element.text) for element in _select(tree, "noscript"))
    title, text = _read(tree, markup)
    if (len(text) < _LITTLE or unscripted > len(text)) and (loose := loosened(markup)) != markup:
        with suppress(LimitError):
            loose_title, loose_text = _read(parse(loose), loose)
            loose_text = _without_notices(loose_text, set(text.split("\n")))
            if len(loose_text) > 2 * len(text):
                return loose_title, loose_text
    return title, text


def _without_notices(text: str, shown: set[str]) -> str:
    return "\n".join(
        line
        for line in text.split("\n")
        if line in shown or len(line) >= _LITTLE or not _NEEDS_MORE.search(line)
    )


def _read(tree: HTMLTree, markup: str) -> tuple[str, str]:
    _remove(tree, _FURNITURE)
    if "ookie" in markup:
        _remove(tree, _COOKIE_BANNERS)
    for element in reversed(_select(tree, "[style*=absolute]")) if "absolute" in markup else ():
        if _OFF_SCREEN.search(element["style"]):
            element.text = " "
    _keep_lists_of_prose(tree)
    return tree.title or "", _main_text(tree)


def _select(tree: HTMLTree, selector: str) -> list[Any]:
    return [] if tree.document is None else _listed(tree.document.query_selector_all(selector))


def _listed(nodes: Any) -> list[Any]:
    """Iterating over the parser's lists builds the whole list again for each node."""
    return list(nodes.values())


def _remove(tree: HTMLTree, selector: str) -> None:
    """Empties them, and so keeps apart the words on either side."""
    for element in reversed(_select(tree, selector)):
        element.text = " "


def _keep_lists_of_prose(tree: HTMLTree) -> None:
    """The extractor takes every bulleted list near the top of the tree for a menu."""
    for bulleted in _select(tree, _SHALLOW_LISTS):
        linked = sum(len(link.text) for link in _listed(bulleted.query_selector_all("a[href]")))
        if linked < len(" ".join(bulleted.text.split())) / 3:
            numbered: Any = tree.create_element("ol")
            for name in bulleted.attrs:  # They may say that it is hidden.
                numbered[name] = bulleted[name]
            for item in _listed(bulleted.child_nodes):
                numbered.append_child(item)
            bulleted.parent.replace_child(numbered, bulleted)


def _main_text(tree: HTMLTree) -> str:
    """The page's own content, without menus and buttons."""
    text = _extract(tree, main_content=True)
    if len(text) < _LITTLE:
        # A wrapper with a class such as "has-sidebar" can make a whole article look like furniture.
        everything = _extract(tree, main_content=False).splitlines()
        prose = "\n".join(line for line in everything if len(line) >= _SENTENCE)
        text = prose if len(prose) > 2 * len(text) + _SENTENCE else text
    text = tidy(text)
    if "Continue reading" in text or " Read " in text:
        text = _READ_ON.sub("", text)
    lines = [line for line, _ in groupby(text.split("\n"))]
    return "\n".join(filterfalse(_BUTTON_OR_MENU.fullmatch, lines))


def _extract(tree: HTMLTree, *, main_content: bool) -> str:
    return extract_plain_text(tree, main_content=main_content, list_bullets=False, alt_texts=False)


def links(markup: str, url: str) -> Iterator[str]:
    """Where the page leads, in its own order."""
    tree = parse(markup)
    for base in _select(tree, "base[href]")[:1]:
        url = _resolved(url, base["href"])
    for element in _select(tree, "frame[src], iframe[src], a[href], area[href]"):
        yield _resolved(url, element.getattr("href") or element.getattr("src") or "")


def refresh_target(markup: str, url: str) -> str | None:
    for meta in _select(parse(markup), "head > meta[http-equiv=refresh i][content]"):
        if target := re.match(r"\s*\d\s*[;,]\s*url\s*=\s*['\"]?([^'\"]+)", meta["content"], re.I):
            return _resolved(url, target[1])
    return None


def _resolved(url: str, link: str) -> str:
    with suppress(ValueError):
        return urldefrag(urljoin(url, link.strip())).url
    return url
