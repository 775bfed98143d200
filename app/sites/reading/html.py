"""The readable text of an HTML page. The markup itself is never stored."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from urllib.parse import urldefrag, urljoin

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import HTMLTree

from app.errors import LimitError

MAX_NESTING = 1000

_TOO_DEEP = ">".join("*" * (MAX_NESTING + 1))
_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1|\Z)|<(/?)([a-z][\w:-]*+)[^<>]*+(?<!/)>",
    re.IGNORECASE | re.DOTALL,
)
_NEVER_NESTED = frozenset(
    {"a", "area", "br", "col", "dd", "dt", "embed", "hr", "img", "input", "li", "link", "meta"}
    | {"option", "p", "param", "source", "td", "th", "tr", "wbr"}
)
# The extractor runs these elements' words into their neighbours'; a browser sets them apart.
_UNSEPARATED = re.compile(
    r"<(?=/?(?:summary|legend|caption|menu|label|img|button|select|svg|time|\w++-\w)"
    r"|(?<=</a><)a\b|(?<=[a-z0-9]</span><)span\b[^<>]*+>[A-Z])"
)
_FURNITURE = [
    "nav",
    "aside",
    "body > footer",
    "[role=navigation]",
    "[role=contentinfo]",
    ".screen-reader-text",
    ".sr-only",
    ".skip-link",
    "#wm-ipp",
    "#onetrust-consent-sdk",
    "#CybotCookiebotDialog",
    "#cookie-law-info-bar",
    *(
        f"div[{attribute}*=cookie-{name}]"
        for attribute in ("id", "class")
        for name in ("banner", "notice", "consent", "bar")
    ),
]
_BUTTON = re.compile(
    r"\W*(?:skip to [\w ]+|(?:read|learn|see|show|view) more|continue reading|(?:show )?menu"
    r"|(?:back|return) to (?:the )?top|toggle navigation|share(?: this)?|leave a (?:reply|comment)"
    r"|(?:no|\d+) (?:comments?|responses?)|loading|permalink|rss)\W*",
    re.IGNORECASE,
)
_LITTLE = 300
_SENTENCE = 60


def parse(markup: str) -> HTMLTree:
    """Parsing and extraction both take time by the square of the depth, so each has a guard."""
    if markup.count("<") < 3 * MAX_NESTING or not _leaves_too_many_open(markup):
        tree = HTMLTree.parse(_UNSEPARATED.sub(" <", markup))
        if tree.document.query_selector(_TOO_DEEP) is None:
            return tree
    raise LimitError(f"Its HTML is nested more than {MAX_NESTING:,} elements deep.")


def _leaves_too_many_open(markup: str) -> bool:
    """A rough reading of the tags, so it leaves the parser a margin to decide in."""
    stack: list[str] = []
    open_now: Counter[str] = Counter()
    for _, closing, name in _TAG.findall(markup.lower()):
        if not name or name in _NEVER_NESTED:
            continue
        if not closing:
            stack.append(name)
            open_now[name] += 1
            if len(stack) > 2 * MAX_NESTING:
                return True
        elif open_now[name]:
            while (closed := stack.pop()) != name:
                open_now[closed] -= 1
            open_now[name] -= 1
    return False


def main_text(tree: HTMLTree) -> str:
    """The page's own content, without menus and buttons."""
    text = _extract(tree, main_content=True)
    if len(text) < _LITTLE:
        # A wrapper with a class such as "has-sidebar" can make a whole article look like furniture.
        everything = _extract(tree, main_content=False).splitlines()
        prose = "\n".join(line for line in everything if len(line) >= _SENTENCE)
        text = prose if len(prose) > 2 * len(text) + _SENTENCE else text
    lines = (line for line, _ in groupby(filter(None, map(str.strip, text.splitlines()))))
    return "\n".join(line for line in lines if not _is_menu_or_button(line))


def _is_menu_or_button(line: str) -> bool:
    if len(line) < 40 and _BUTTON.fullmatch(line):
        return True
    return (bars := line.count(" | ")) >= 2 and len(line) < 30 * bars


def _extract(tree: HTMLTree, *, main_content: bool) -> str:
    return extract_plain_text(
        tree,
        main_content=main_content,
        list_bullets=False,
        alt_texts=False,
        skip_elements=[",".join(_FURNITURE)],
    )


def links(tree: HTMLTree, url: str) -> Iterator[str]:
    """Where the page leads, in its own order."""
    if (base := tree.document.query_selector("base[href]")) is not None:
        url = _resolved(url, base["href"])
    for element in tree.document.query_selector_all("frame[src], iframe[src], a[href], area[href]"):
        yield _resolved(url, element.getattr("href") or element.getattr("src") or "")


def refresh_target(tree: HTMLTree, url: str) -> str | None:
    refresh = tree.document.query_selector("head > meta[http-equiv=refresh i][content]")
    if refresh is None:
        return None
    target = re.match(r"\s*\d\s*[;,]\s*url\s*=\s*['\"]?([^'\"]+)", refresh["content"], re.I)
    return _resolved(url, target[1]) if target else None


def _resolved(url: str, link: str) -> str:
    with suppress(ValueError):
        return urldefrag(urljoin(url, link.strip())).url
    return url
