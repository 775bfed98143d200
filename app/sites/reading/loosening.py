"""Rewrites markup whose text a parser of today hides: fallbacks, and tags that never close."""

import re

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
