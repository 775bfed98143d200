"""What a page says of itself: its meta tags, in plain HTML, Dublin Core and Open Graph."""

import re
from typing import Any

from resiliparse.parse.html import HTMLTree

from app.sites.cleaning.prose import one_line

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


def stated_in(markup: str) -> dict[str, str]:
    tags: Any = HTMLTree.parse("".join(_META.findall(markup, 0, _HEAD_CHARACTERS))).head
    given: dict[str, str] = {}
    for tag in tags.child_nodes.values() if tags else ():
        name = (tag.getattr("name") or tag.getattr("property") or "").lower()
        if content := one_line(tag.getattr("content") or "", _LONGEST_VALUE):
            given.setdefault(name.replace("dcterms.", "dc."), content)
    found = {key: [given[name] for name in names if name in given] for key, names in _NAMES.items()}
    return {key: values[0] for key, values in found.items() if values}
