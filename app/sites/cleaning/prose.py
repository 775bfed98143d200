"""Rules about one page's text, taken alone."""

import re
import unicodedata

from app.sites.cleaning.language import SURELY_NOT, language_odds

LEAST_WORDS = 30
"""A site with fewer words than this, over all its pages, has too little text to model."""

# Controls, soft hyphens, lone surrogates, icons and byte-order marks. PostgreSQL refuses some.
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ud800-\uf8ff\ufeff]")
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_COOKIE_NOTICE = re.compile(
    r"\b(?:(?:web ?)?site|we) (?:also |only |may )?(?:uses?|stores?|sets?) (?:[\w-]+,? ){0,3}"
    r"cookies(?:\W*$|\. (?:by|if|learn|read|more|accept)\b|,? (?:to|for|and (?:similar|other)|so"
    r"|that|which|in order|on (?:this|our))\b(?=.*(?:site|experience|traffic|analy|content|service"
    r"|consent|accept|brows|privacy|policy)))"
    r"|\b(?:our|(?:agree|consent)(?:ing)? to the) use of (?:all (?:the )?)?cookies\b"
    r"|^(?:accept|reject|allow|manage) (?:all )?cookies\W*$"
    r"|^cookies? (?:settings|preferences|policy|notice|consent)$"
    r"|\b(?:nous utilisons|ce site (?:web )?utilise) des cookies|\bde nos cookies"
    r"|\b(?:utilizamos|usamos|este sitio (?:web )?(?:utiliza|usa)) cookies"
    r"|\b(?:wir verwenden|diese webs?e?ite verwendet) cookies",
    re.IGNORECASE,
)
_COOKIE = re.compile(
    r"cookie|\bкуки\b|çerez|ciastecz|eväste|クッキー|쿠키|كوكيز|تعريف الارتباط|کوکی|คุกกี้",
    re.IGNORECASE,
)
_EDGE_LINES = 2
_SHORTEST_NOTICE_WORDS = 6
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")
_ERROR = re.compile(
    r"\W*(?:(?:oops|sorry|error|http)\W+)*(?:40[134]|410|50[0-4])?\W*(?:error\W+)?"
    r"(?:(?:page |file |object )?not found|forbidden|access denied|unauthorized|bad gateway"
    r"|internal server error|service (?:temporarily )?unavailable|just a moment|account suspended"
    r"|(?:re)?captcha(?: security check)?|attention required|checking your browser"
    r"|(?:th(?:e|at|is) )page (?:you .{5,25} )?(?:can.?n?o?t|could ?n.t|does ?n.t|was not) "
    r"(?:be found|exist|found)|page (?:non trouvée|introuvable)|página no encontrada"
    r"|seite nicht gefunden"
    r"|(?<=40[34]))(?:\W*$|\s*[|:.!(–—-])",
    re.IGNORECASE,
)
_STATUS = re.compile(r"(?:^|[|:(\[–—-] ?|^\w+ )(?P<code>40[34])(?:$|[)\]!]| ?[|:.–—-] )")
_LONGEST_STATUS_LINE = 80
_LONGEST_NOTICE = 600
_LONGEST_ERROR_PAGE = 1000


def tidy(text: str) -> str:
    """One block a line, single spaces, composed characters."""
    if not _is_plain(text.replace("\n", " ")):
        text = "\n".join(filter(None, map(_spaced, text.splitlines())))
    return unicodedata.normalize("NFC", text.strip())


def _is_plain(text: str) -> bool:
    return "  " not in text and text.isprintable()


def _spaced(line: str) -> str:
    return line.strip() if _is_plain(line) else " ".join(_INVISIBLE.sub("", line).split())


def one_line(text: str, limit: int = 1000) -> str:
    return text and tidy(text).replace("\n", " ")[:limit]


def count_words(text: str) -> int:
    """For tidy text. In scripts that are written without spaces, two characters count as one."""
    spaced = text.count(" ") + text.count("\n") + 1 if text else 0
    if spaced * 12 > len(text):
        return spaced
    return spaced + len(_UNSPACED.findall(text)) // 2


def without_cookie_notices(text: str) -> str:
    if "ookie" not in text and (text.isascii() or not _COOKIE.search(text)):
        return text
    lines = list(filter(None, map(_without_notice, text.split("\n"))))
    named = [at for at, line in enumerate(lines) if _COOKIE.search(line)]
    at_edges = all(min(at, len(lines) - 1 - at) < _EDGE_LINES for at in named)
    if at_edges and 2 * len(named) <= len(lines):
        lines = [line for at, line in enumerate(lines) if at not in named or not _is_notice(line)]
    return "\n".join(lines)


def _is_notice(line: str) -> bool:
    """Other languages borrowed the word for the browser's cookies alone, so it is sign enough."""
    if len(line) > _LONGEST_NOTICE or count_words(line) < _SHORTEST_NOTICE_WORDS:
        return False
    return language_odds(line)["en"] < SURELY_NOT


def _without_notice(line: str) -> str:
    """A notice is a short block that opens like one. Elsewhere only its own sentences go."""
    if "ookie" not in line:
        return line
    sentences = _SENTENCE_END.split(line)
    if len(line) <= _LONGEST_NOTICE and _COOKIE_NOTICE.search(sentences[0]):
        return ""
    return " ".join(
        sentence
        for sentence in sentences
        if len(sentence) > _LONGEST_NOTICE or not _COOKIE_NOTICE.search(sentence)
    )


def is_error_page(title: str, text: str, url: str = "") -> bool:
    """Whether a page that was served as a success only says that something is missing."""
    if len(text) > _LONGEST_ERROR_PAGE:
        return False
    lines = (title, text.partition("\n")[0])
    if any(_ERROR.match(line[:120]) for line in lines):
        return True
    # In any language, a status stands apart in a short line, unless it is the page's own number.
    statuses = (_STATUS.search(line) for line in lines if len(line) <= _LONGEST_STATUS_LINE)
    return any(status and status["code"] not in url for status in statuses)
