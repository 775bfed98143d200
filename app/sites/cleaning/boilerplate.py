"""Text that a template put on the page, told from prose by how it repeats.

Within a site, a line or an opening or closing sentence is the template's if many pages have it.
Across sites only the top and bottom of a page count, because a quotation that several sites share
stands among their own words, and a footer does not.
"""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from app.sites.cleaning.edges import EdgeCounter, trimmed
from app.sites.cleaning.prose import count_words

SHARING_SITES = 5
"""How many sites must have a block at the edge of a page before it counts as boilerplate."""

_PARAGRAPH_WORDS = 25
_MENU_WORDS = 6


def fingerprint(block: str) -> int:
    return int.from_bytes(hashlib.blake2b(block.encode(), digest_size=8).digest())


@dataclass
class Template:
    """What one site's pages have in common."""

    lines: set[str] = field(default_factory=set)
    sentences: set[str] = field(default_factory=set)
    reprints: set[str] = field(default_factory=set)
    """Paragraphs such as a post that a blog also shows in its lists. One copy is kept."""
    menu: str = ""
    """The words that pages open with, where the text came without line breaks."""
    edges: set[int] = field(default_factory=set)
    """Fingerprints of the blocks that would be boilerplate if other sites had them too."""


def find_template(addresses: Iterable[Sequence[str]]) -> Template:
    """From the distinct pages of one site, or a fair sample of them.

    Each comes as its versions, which count once: what a page keeps over the years is no template.
    """
    lines: Counter[str] = Counter()
    edges = EdgeCounter()
    openings = []
    for versions in addresses:
        lines.update({line for text in versions for line in text.split("\n")})
        text = max(versions, key=len)
        edges.add(text)
        openings.append(text[:2000].partition("\n")[0])
    pages = len(openings)
    many = max(2, min(3, pages), min(0.3 * pages, 20))
    most = max(3, 0.75 * pages)
    blocks = edges.count(least=pages / 3)
    repeated = {line for line, count in lines.items() if count >= many}
    reprints = {
        line for line in repeated if lines[line] < most and count_words(line) >= _PARAGRAPH_WORDS
    }
    return Template(
        lines=repeated - reprints,
        sentences={block for block, count in blocks.items() if count >= most},
        reprints=reprints,
        menu=_menu(openings, int(most)),
        edges=set(map(fingerprint, blocks)),
    )


def without_template(
    text: str, template: Template, shared: set[int], keeps: Callable[[str], bool]
) -> str:
    """`shared` holds the edges that many sites have. `keeps` says if a reprint is this page's."""
    if shared:
        text = trimmed(text, lambda block: fingerprint(block) in shared)
    if template.lines or template.reprints:
        text = "\n".join(_own_lines(text, template, keeps))
    if template.menu:
        text = text.removeprefix(template.menu)
    if template.sentences:
        text = trimmed(text, template.sentences.__contains__)
    return text


def _own_lines(text: str, template: Template, keeps: Callable[[str], bool]) -> Iterator[str]:
    met = set()
    for line in text.split("\n"):
        if line in template.reprints:
            if line not in met and keeps(line):
                yield line
            met.add(line)
        elif line not in template.lines:
            yield line


def _menu(openings: list[str], pages: int) -> str:
    """The longest opening that `pages` pages share, if it reads as labels and not as a sentence."""
    openings = sorted(openings)
    shared = map(os.path.commonprefix, zip(openings, openings[pages - 1 :], strict=False))
    words = max(shared, key=len, default="").split(" ")[:-1]
    labels = sum(not word[0].islower() for word in words)
    is_menu = len(words) >= _MENU_WORDS and labels > 0.6 * len(words)
    return " ".join(words) + " " if is_menu else ""
