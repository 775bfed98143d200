"""Parses HTML, with a limit on its depth and repairs for the text extractor's faults."""

import re
from collections import Counter

from resiliparse.parse.html import HTMLTree

from app.errors import LimitError

# What a browser shows only if it lacks scripts, frames or plug-ins, or shows in a box apart.
_WRAPPER = re.compile(
    r"<(/?)(?:noscript|noframes|frameset|iframe|object|textarea|aside"
    r"|template(?=\s[^<>]*shadowroot))\b[^<>]*+>",
    re.IGNORECASE,
)
_SELF_CLOSED = re.compile(r"<(title|script|style|select|button)\b[^<>]*/>", re.IGNORECASE)
_OPEN_QUOTE = re.compile(r"""(<\w+\s[^<>"]*+(?<==)"[^<>"]*+)>(?=[^<>"]*+<)""")
_COMMENT = re.compile(r"<!--[^>]*+>?")
_HEAD_END = re.compile(r"</head|<body", re.IGNORECASE)
# Tags that only change the type, which authors opened on every line and never closed.
_STYLING = re.compile(r"</?(?:font|[biu]|big|small|strong|em|tt|center)(?:\s[^<>]*+)?>", re.I)
MAX_NESTING = 1000

_TOO_DEEP = ">".join("*" * (MAX_NESTING + 1))
_FEW_TAGS = 20_000  # However they nest, this many parse in a second or two.
_NEVER_NESTED = "a|area|br|col|dd|dt|embed|hr|img|input|li|link|meta|option|p|param|source|t[dhr]"
_TAG = re.compile(
    r"<(?:(?:script|style|!--)(?:[^<>]++|(?<!--)>|<(?!/s[ct]))*+"
    rf"|(/?+)(?!(?:{_NEVER_NESTED}|wbr)[\s/>])([a-z][\w:-]*+)[^<>]*+(?<!/)>)"
)

# The extractor runs these elements' words into their neighbours'; a browser sets them apart.
# Spelling out both cases is four times as quick as ignoring case.
_APART = "summary|legend|caption|menu|label|img|button|select|svg|time|nav|aside"
_UNSEPARATED = re.compile(rf"<(?=/?+(?:{_APART}|{_APART.upper()}|[a-z]++-))")
# A style sheet often makes a link or a span a block. A capital straight after one gives it away.
_STYLED_APART = re.compile(
    r"</(?:a>(?=<a\b)|(?<=[a-z0-9]</)(?:a|span)>(?=(?:<[a-z][^<>]*+>)?+[A-Z]))"
)
# It takes any text of three bytes between two tags for an icon, and drops it with its spaces: a
# dash, or a comma and a no-break space. A zero-width space, which `tidy` removes, prevents that.
_WIDE = r"(?:[^\0-\x7f]|&#?\w{2,8};)"
_TAKEN_FOR_ICON = re.compile(
    rf">(?!&nbsp;<)(?=\s*+(?:[^<\s]?{_WIDE}|{_WIDE}[^<\s])\s*+<)", re.ASCII
)


def loosened(markup: str) -> str:
    markup = _OPEN_QUOTE.sub(r'\1">', _SELF_CLOSED.sub(r"<\1></\1>", markup))
    closed = markup.rfind("-->") + 1
    markup = markup[:closed] + _COMMENT.sub(" ", markup[closed:])
    for name in ("title", "style", "script"):
        if (tag := _left_open(markup, name)) and (end := _HEAD_END.search(markup, tag.end())):
            markup = f"{markup[: end.start()]}</{name}>{markup[end.start() :]}"
    for name in ("select", "button", "nav"):
        if tag := _left_open(markup, name):
            markup = f"{markup[: tag.start()]} {markup[tag.end() :]}"
    return _WRAPPER.sub(r"<\1div>", markup)


def without_styling(markup: str) -> str:
    return _STYLING.sub("", markup)


def _left_open(markup: str, name: str) -> re.Match[str] | None:
    """The first such tag after the last that closes."""
    first = None
    for tag in re.finditer(rf"<(/?){name}\b[^<>]*+>", markup, re.IGNORECASE):
        first = None if tag[1] else first or tag
    return first


def parse(markup: str) -> HTMLTree:
    if tree := _shallow_tree(markup) or _shallow_tree(without_styling(markup)):
        return tree
    raise LimitError(f"Its HTML is nested more than {MAX_NESTING:,} elements deep.")


def _shallow_tree(markup: str) -> HTMLTree | None:
    """Parsing and extraction both take time by the square of the depth, so each has a guard."""
    if markup.count("<") < _FEW_TAGS or not _leaves_too_many_open(markup):
        tree = HTMLTree.parse(_repaired(markup))
        if tree.document is not None and tree.document.query_selector(_TOO_DEEP) is None:
            return tree
    return None


def _repaired(markup: str) -> str:
    markup = _STYLED_APART.sub(r"\g<0> ", _UNSEPARATED.sub(" <", markup))
    return _TAKEN_FOR_ICON.sub(">\u200b", markup)


def _leaves_too_many_open(markup: str) -> bool:
    """A rough reading of the tags, so it leaves the parser a margin to decide in."""
    stack: list[str] = []
    open_now: Counter[str] = Counter()
    for closing, name in _TAG.findall(markup.lower()):
        if name and not closing:
            stack.append(name)
            open_now[name] += 1
            if len(stack) > 2 * MAX_NESTING:
                return True
        elif open_now[name]:
            while (closed := stack.pop()) != name:
                open_now[closed] -= 1
            open_now[name] -= 1
    return False
