"""Tells a topic that is a place, or is procedure and boilerplate, from one that is a subject."""

from collections import Counter
from collections.abc import Sequence

from app.subjects.gazetteer import places_called
from app.subjects.place_words import adjectives, english_names

# Such topics as they turn up in any collection, in the form in which a topic's words are embedded.
BOILERPLATE = (
    "cookies, privacy policy, login, subscribe, newsletter, contact us, menu, search, share, "
    "copyright",
    "letter, reply, sent, received, transmitted, dated, request, response, communication",
    "session, meeting, agenda, resolution, report, mandate, committee, submitted, adopted",
    "chapter, section, paragraph, article, page, table, figure, appendix, see, footnote",
    "visit, invitation, conference, attended, organized, participated, workshop, March, June",
    "study, research, results, data, analysis, method, participants, findings, literature",
    "journal, press, vol, pp, university, ed, et al, retrieved, doi",
    "de, la, en, los, des, les, que, der, und",
)
LEAST_LIKENESS = 0.55
CLEAR_LEAD = 0.02
# What web pages say about themselves. Only a topic made largely of these is flagged.
PAGE_FURNITURE = frozenset({
    "browser", "click", "contact", "cookie", "copyright", "donate", "download", "email",
    "facebook", "javascript", "login", "menu", "newsletter", "password", "privacy", "reserve",
    "search", "share", "sitemap", "subscribe", "twitter", "website",
})  # fmt: skip
LEAST_FURNITURE = 4
LEAST_NAMES, LEAST_PLACES = 3, 2  # among a topic's top ten words


def is_furniture(words: Sequence[str]) -> bool:
    return len(PAGE_FURNITURE.intersection(word.lower() for word in words)) >= LEAST_FURNITURE


def is_boilerplate(likeness: float, to_heading: float) -> bool:
    """Its words, by meaning, are nearer to one of `BOILERPLATE` than to any heading."""
    return likeness >= max(LEAST_LIKENESS, to_heading + CLEAR_LEAD)


def place_of(words: Sequence[str]) -> str:
    """The country or region, if enough of these top words are names, and of places in it."""
    names = [word for word in words if word[:1].isupper() and not word.isupper()]
    if len(names) < LEAST_NAMES:
        return ""
    regions = Counter(filter(None, map(_region_of, names)))
    return next((region for region, count in regions.most_common(1) if count >= LEAST_PLACES), "")


def _region_of(name: str) -> str:
    place = english_names().get(name) or adjectives().get(name)
    place = place or next((found.label for found in places_called(name)), "")
    return place.partition("--")[0]
