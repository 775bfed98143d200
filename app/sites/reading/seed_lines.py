"""Addresses and titles in a line as someone typed or pasted it."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from app.sites.addresses import MAX_ADDRESS_LENGTH, web_address

_LONGEST_LINE = 100_000
_LONGEST_TITLE = 20  # words before an address; more make a sentence that mentions it

_BULLET = re.compile(r"(?:[-*•·]|\d{1,4}[.)])\s+")
_OPENING = re.compile(r"(?<![\w/.@=-])(?:https?://|www\.)", re.IGNORECASE)
_MISTYPED_WWW = re.compile(r"(?i)\bwww[,;]\w")
_MISTYPED = re.compile(r"(?i):/|\bh?t+ps?[:;/]|\bww+[.,]")
# A comma is at home in /0,1518,7.html and /Washington,_D.C., but not before a title.
_END = re.compile(
    r"""[\s<>"|]|[,;](?=[\s",;]|$|https?:|www\.)|(?<=/)[,;](?!\w+=)"""
    r"|[,;](?=[^\W\da-z_][^/=_]*$)(?!\S*\.[a-z]{3,4}$)"
)
_HOST_END = re.compile(r"(?:https?://)?[^/?#,;]*+(?=[,;])", re.IGNORECASE)
_DUBLIN_CORE = re.compile(r"(?i)dc(?:terms)?\.\w{4}")  # a column's name, such as dc.title
_FILE_SUFFIX = re.compile(r"[sx]?html?|php|aspx?|pdf|docx?|txt")
_FILE_WITH_SPACES = re.compile(
    rf"\S*\w/(?:\S*/)?[^\s/.]+(?: [^\s,;]+){{1,9}}\.(?:{_FILE_SUFFIX.pattern})"
)
_SPACE_IN_PATH = re.compile(r"(?:https?://)?+[^\s/]++/\S*\w \w")
_PUNCTUATION = " ,;:|-–—=<>\"'"


class Typed(NamedTuple):
    url: str
    title: str = ""


def seeds_in(line: str) -> list[Typed]:
    """The addresses of a line. The first takes the line's other words as its title."""
    if len(line) > _LONGEST_LINE:
        return []
    if "\t" in line:
        return seeds_among(line.split("\t"))
    line = line.strip()
    line = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
    words = [word for word in re.split(r"[\s,;]+", line) if word]
    if all(_is_bare(word) or (_OPENING.match(word) and _address(word)) for word in words):
        return [Typed(_address(word)) for word in words]
    if len(line) > MAX_ADDRESS_LENGTH or _MISTYPED_WWW.search(line):
        return []
    spans = _spans(line) or _bare_span(line, words)
    urls = [_address(line[start:end]) for start, end in spans]
    if not urls or not all(urls) or re.match(r" \.\w", line[spans[0][1] :]):
        return []
    before, after = line[: spans[0][0]], line[spans[-1][1] :]
    return [Typed(urls[0], _title(before) or _title(after)), *map(Typed, urls[1:])]


def seeds_in_cell(cell: str) -> list[Typed]:
    """Where titles have a column of their own, a space within a path is part of the address."""
    found = seeds_in(cell)
    is_whole = len(found) == 1 and _SPACE_IN_PATH.match(cell) and _address(cell)
    return [Typed(is_whole)] if is_whole else found


def seeds_among(cells: Sequence[str]) -> list[Typed]:
    """A row's first address, with its first other cell as the title."""
    cells = [cell.strip() for cell in cells if cell.strip()]
    found = [seeds_in(cell.replace("\t", " ")) for cell in cells]
    with_seeds = [at for at, seeds in enumerate(found) if seeds]
    if not with_seeds:
        return []
    # "Change.org" beside its address is a title, and so is a note that mentions an address.
    at = min(with_seeds, key=lambda at: (bool(found[at][0].title), not _OPENING.match(cells[at])))
    titles = (cell for other, cell in enumerate(cells) if other != at and not cell.isdigit())
    first, *others = found[at]
    return [Typed(first.url, first.title or next(titles, "")), *others]


def is_meant_as_seed(line: str) -> bool:
    """Whether it is an address, mistyped or not, with no more than a title before it."""
    words = line[:_LONGEST_LINE].split()
    if "\t" in line or len(words) == 1:
        return bool(seeds_in(line)) or is_mistyped(line)
    if words and _OPENING.match(words[0]):
        return True
    tail = words[-1] if words else ""
    is_short = len(words) <= _LONGEST_TITLE and not tail.endswith((".", "!", "?"))
    return is_short and (bool(seeds_in(line)) or is_mistyped(line))


def is_mistyped(text: str) -> bool:
    return _MISTYPED.search(text) is not None


def _spans(line: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    while opening := _OPENING.search(line, spans[-1][1] if spans else 0):
        spans.append((opening.start(), _end(line, opening.start())))
    return spans


def _bare_span(line: str, words: list[str]) -> list[tuple[int, int]]:
    """With no http:// or www. to go by, an address must stand first or last."""
    if _is_bare(words[0]):
        return [(0, _end(line, 0))]
    last = words[-1].strip("()")
    return [(line.rindex(last), line.rindex(last) + len(last))] if _is_bare(last) else []


def _end(line: str, start: int) -> int:
    if _FILE_WITH_SPACES.fullmatch(line, start) and not _OPENING.search(line, start + 9):
        return len(line)
    ends = [found.start() if (found := _END.search(line, start)) else len(line)]
    ends += [host.end()] if (host := _HOST_END.match(line, start)) else []
    url = line[start : min(ends)]
    while url.endswith((".", ":")) or (url.endswith(")") and url.count(")") > url.count("(")):
        url = url[:-1]
    return start + len(url)


def _address(text: str) -> str:
    """Empty for what is none, and for one that breaks off within its host: "http://amnesty"."""
    url = web_address(text) or ""
    return url if re.search(r"[./:]\w|/$", url.partition("//")[2]) else ""


def _is_bare(word: str) -> bool:
    """Such as amnesty.org, but not St.Louis or report.pdf."""
    ending = word.partition("/")[0].rpartition(".")[2]
    is_a_name = ending.istitle() or _FILE_SUFFIX.fullmatch(ending) or _DUBLIN_CORE.match(word)
    return "://" not in word and not is_a_name and bool(_address(word))


def _title(text: str) -> str:
    if text[:1] in (",", ";") and not text[1:2].isspace():  # the cells of a row
        text = next(filter(None, next(csv.reader([text], delimiter=text[0]))), "")
    text = re.sub(r"^\d+[,;]", "", text).strip(_PUNCTUATION).lstrip(").").rstrip("(")
    text = text.strip(_PUNCTUATION)
    if text[:1] + text[-1:] in ("[]", "()"):
        text = text[1:-1]
    return "" if text.isdigit() else text
