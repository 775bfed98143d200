"""A site's name, out of page titles such as "Home | Amnesty Kenya | Hope for all"."""

import re
from collections import Counter
from collections.abc import Iterable

from app.sites.addresses import is_web_address, plain_host

_BARS = r"\s*(?:\|+|::+|»+|•|｜)\s*"
_SEPARATORS = re.compile(rf"{_BARS}|\s(?:[-–—·~«>/]+)\s")
_HOME = (
    r"(?:the )?(?:home(?: ?page)?|main(?: page)?|front ?page|index|welcome|start(?:seite|pagina)?"
    r"|untitled(?: document)?|official (?:web ?)?site|(?:page d['’])?accueil|bienvenue|inicio"
    r"|portada|(?:página|pagina) (?:principal|inicial|iniziale|de inicio)|início|bienvenid[oa]s?"
    r"|willkommen|welkom|benvenuti|hem|hjem|forside|etusivu|strona główna|ana ?sayfa|beranda"
    r"|главная(?: страница)?|головна|الرئيسية|الصفحة الرئيسية|首页|首頁|ホーム|トップページ|홈)"
)
_ONLY_HOME = re.compile(rf"\W*{_HOME}\W*", re.IGNORECASE)
_OPENING = re.compile(
    r"^(?:welcome to(?: the(?= \w))?(?: (?:official )?(?:web ?site|home ?page) of(?: the)?)?"
    rf"|{_HOME} ?:)\s+",
    re.IGNORECASE,
)
_CLOSING = re.compile(rf"(?: ?: {_HOME}| home ?page)\W*$", re.IGNORECASE)
_PLATFORMS = {
    "youtube", "facebook", "twitter", "x", "instagram", "vimeo", "flickr", "medium", "tumblr",
}  # fmt: skip


def without_furniture(title: str) -> str:
    """For a title that a person chose: a dash or a colon in it may be hers, but no bar is."""
    parts = _SEPARATORS.split(title)
    if len(useful := _useful(parts)) == 1 and len(parts) > 1:
        return useful[0]
    return next(iter(_useful(re.split(_BARS, title), trimmed=False)), title)


def site_name(home_title: str, url: str, stated: str = "", others: Iterable[str] = ()) -> str:
    """The part of the home page's title that names the site, or "" if nothing does.

    That is the part which the site's meta tags state, or the titles of its other pages repeat, or
    its address spells. Failing these it is the first, since a slogan nearly always follows.
    """
    others = set(others) - {home_title}
    repeats = Counter(part for title in others for part in set(_parts(title)))
    common = [part for part, count in repeats.most_common() if count > max(1, len(others) / 2)]
    named = _parts(stated)[:1]
    candidates = _parts(home_title) or named or common
    for part in list(candidates):
        name, colon, _ = part.partition(": ")
        if colon and (name in named or name in common):
            candidates.insert(0, name)
    # A host's own name, "example.org", is the last resort of a page that has a better one.
    return max(
        candidates,
        key=lambda part: (
            not _is_host(part, url),
            part in named,
            part in common,
            _spelt(part, url),
        ),
        default="",
    )


def _parts(title: str) -> list[str]:
    return _useful(_SEPARATORS.split(title))


def _useful(parts: list[str], trimmed: bool = True) -> list[str]:
    parts = [part.strip() for part in parts if _letters(part) and not _ONLY_HOME.fullmatch(part)]
    if trimmed:
        parts = [_CLOSING.sub("", _OPENING.sub("", part)) or part for part in parts]
    return parts[:1] + [part for part in parts[1:] if part.casefold() not in _PLATFORMS]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _is_host(part: str, url: str) -> bool:
    return is_web_address(url) and part.casefold().removeprefix("www.") == plain_host(url)


def _spelt(part: str, url: str) -> bool:
    """Whether the host's name is these words run together, or their initials."""
    labels = plain_host(url).split(".")[:-1] if is_web_address(url) else []
    initials = "".join(word[0] for word in part.split() if word[0].isupper())
    return bool({_letters(part), initials.casefold()} & set(map(_letters, labels)))
