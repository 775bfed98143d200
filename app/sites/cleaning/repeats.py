"""Text that a template put on the page, told from prose by how it repeats.

Within a site, a line or an opening or closing sentence is the template's if many pages have it.
Across sites only the top and bottom of a page count, because a quotation that several sites share
stands among their own words, and a footer does not.
"""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from app.sites.cleaning.prose import count_words

SHARING_SITES = 5
"""How many sites must have a block at the edge of a page before it counts as boilerplate."""

_EDGE_BLOCKS = 200
_SHALLOW_EDGE_BLOCKS = 30  # Enough for a site with the pages to show its template's lines.
_BLOCK_CHARACTERS = 120
_LEAST_BLOCK = 30
_PARAGRAPH_WORDS = 25
_MENU_WORDS = 6
_BLOCK_END = re.compile(r"(\n|[.!?] )")
_BLOCK_END_BACKWARDS = re.compile(r"(\n| [.!?])")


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


def find_template(texts: Iterable[str], pages: int) -> Template:
    """`texts` are the distinct pages of one site, or a fair sample of them."""
    lines: Counter[str] = Counter()
    blocks: Counter[str] = Counter()
    openings = []
    depth = _EDGE_BLOCKS if pages <= 3 else _SHALLOW_EDGE_BLOCKS
    for text in texts:
        lines.update(set(text.split("\n")))
        blocks.update(_edge_blocks(text, depth))
        openings.append(text[:2000].partition("\n")[0])
    many = max(2, min(3, pages), min(0.3 * pages, 20))
    most = max(3, 0.75 * pages)
    repeated = {line for line, count in lines.items() if count >= many}
    reprints = {
        line for line in repeated if lines[line] < most and count_words(line) >= _PARAGRAPH_WORDS
    }
    return Template(
        lines=repeated - reprints,
        sentences={block for block, count in blocks.items() if count >= most},
        reprints=reprints,
        menu=_menu(openings, int(most)),
        edges={fingerprint(block) for block, count in blocks.items() if 3 * count >= pages},
    )


def without_template(text: str, template: Template, shared: set[int], kept: set[str]) -> str:
    """`shared` holds the edges that many sites have. `kept` gathers the reprints met so far."""
    if shared:
        text = _trimmed(text, lambda block: fingerprint(block) in shared)
    if template.lines or template.reprints:
        text = "\n".join(_own_lines(text, template, kept))
    if template.menu:
        text = text.removeprefix(template.menu)
    if template.sentences:
        text = _trimmed(text, template.sentences.__contains__)
    return text


def _own_lines(text: str, template: Template, kept: set[str]) -> Iterator[str]:
    for line in text.split("\n"):
        if line not in template.lines and line not in kept:
            if line in template.reprints:
                kept.add(line)
            yield line


def _menu(openings: list[str], pages: int) -> str:
    """The longest opening that `pages` pages share, if it reads as labels and not as a sentence."""
    openings = sorted(openings)
    shared = map(os.path.commonprefix, zip(openings, openings[pages - 1 :], strict=False))
    words = max(shared, key=len, default="").split(" ")[:-1]
    labels = sum(not word[0].islower() for word in words)
    is_menu = len(words) >= _MENU_WORDS and labels > 0.6 * len(words)
    return " ".join(words) + " " if is_menu else ""


def _from_top(text: str, depth: int = _EDGE_BLOCKS) -> Iterator[tuple[str, int]]:
    """The opening lines and sentences, each with the length of the text up to its end."""
    start = 0
    for end in islice(_BLOCK_END.finditer(text[: depth * _BLOCK_CHARACTERS] + "\n"), depth):
        yield text[start : end.end()].strip(), end.end()
        start = end.end()


def _from_bottom(text: str, depth: int = _EDGE_BLOCKS) -> Iterator[tuple[str, int]]:
    """The closing lines and sentences, last first, each with the length from its start on."""
    backwards, start = text[: -depth * _BLOCK_CHARACTERS : -1] + "\n", 0
    for end in islice(_BLOCK_END_BACKWARDS.finditer(backwards), depth):
        yield backwards[start : end.start()][::-1].strip(), end.start()
        start = end.start() + 1


def _edge_blocks(text: str, depth: int) -> set[str]:
    edges = (*_from_top(text, depth), *_from_bottom(text, depth))
    return {block for block, _ in edges if len(block) >= _LEAST_BLOCK}


def _trimmed(text: str, is_repeated: Callable[[str], bool]) -> str:
    """A page that is repeated through and through is a reprint, not a frame, and stays whole."""
    top, bottom = (_frame(edge(text), is_repeated) for edge in (_from_top, _from_bottom))
    return text[top : max(0, len(text) - bottom)].strip() or text


def _frame(blocks: Iterator[tuple[str, int]], is_repeated: Callable[[str], bool]) -> int:
    """The length of the repeated run at one edge. Short blocks, such as a year, do not end it."""
    length = 0
    for count, (block, reach) in enumerate(blocks, 1):
        if count == _EDGE_BLOCKS:
            return 0
        if len(block) >= _LEAST_BLOCK:
            if not is_repeated(block):
                break
            length = reach
    return length
