"""The places that a text mentions, and which of them it is about."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

import regex

from app.once import once
from app.subjects.fast import Entry, Facet, fast
from app.subjects.gazetteer import crosses_borders, local_name
from app.subjects.jurisdictions import larger_places
from app.subjects.place_words import adjectives, english_names, names_in

# By the number of other headings that have a place in them. Below the first, a name is mostly
# someone's surname; from the second, a city is known without its state or country.
LEAST_USES, WELL_KNOWN = 5, 100
LONGEST_NAME = 6  # in words
_WORD = r"(?:(?:\p{Lu}\.){2,}|St\.|\p{Lu}[\p{L}\p{M}]*(?:['-]\p{Lu}[\p{L}\p{M}]*)*)"
_JOINT = r"(?:, (?=D\.?C\b)| (?:(?:of|the|and|for|on|against|&|de|del|la|du) ){0,2}| d')"
CAPITALISED = regex.compile(rf"(?<![\p{{L}}\d]){_WORD}(?:{_JOINT}{_WORD})*")
_LOCATIVE = re.compile(r"\b(?:in|In|near|from|across|throughout|[Cc]ity of|around) (?:the )?$")

Weights = dict[str, float]  # by place, in FAST's form


@once
def _known_places() -> dict[str, list[Entry]]:
    """By name, the best known first."""
    known: dict[str, list[Entry]] = {}
    for place in fast(Facet.PLACE).most_used(LEAST_USES):
        known.setdefault(local_name(place.label), []).append(place)
    return known


def mentions(text: str, language: str = "en") -> Weights:
    """How often each is named. An adjective may be a language or a cuisine, so it counts half."""
    text = text.replace("’", "'")
    found: Counter[str] = Counter()
    if language not in ("en", "") and (own := names_in(language)):
        pattern, headings = own
        found.update(headings[name] for name in pattern.findall(text))
        text = pattern.sub(" ", text)
    names = list(_names(text))
    found.update(english_names()[name] for name, _ in names if name in english_names())
    weights: Weights = dict(found)
    for name, _ in names:
        if name not in english_names() and (place := adjectives().get(name)):
            weights[place] = weights.get(place, 0) + 0.5
    context = {larger for place in weights for larger in [place, *larger_places(place)]}
    located = {name for name, is_located in names if is_located}
    lower_case = set(re.findall(r"\b[a-z]+\b", text))
    for name, count in Counter(name for name, _ in names).items():
        if name in english_names() or name in adjectives() or name.lower() in lower_case:
            continue
        if place := _local_place(name, context, name in located):
            weights[place] = weights.get(place, 0) + count
    return weights


def _names(text: str) -> Iterator[tuple[str, bool]]:
    """The longest known names in each run of capitals, and whether each follows "in" or such."""
    for run in CAPITALISED.finditer(text):
        words, start = run[0].split(" "), 0
        while start < len(words):
            ends = range(min(start + LONGEST_NAME, len(words)), start, -1)
            end = next((end for end in ends if _is_known(" ".join(words[start:end]))), None)
            if end is None:
                start += 1
                continue
            name = " ".join(words[start:end])
            # "Michael Jordan" and "George Washington" are no places.
            is_surname = start == 1 and end == len(words) == 2 and words[0] in _forenames()
            if not is_surname:
                before = text[max(run.start() - 20, 0) : run.start()]
                yield name, start == 0 and bool(_LOCATIVE.search(before))
            start = end


def _is_known(name: str) -> bool:
    return name in english_names() or name in adjectives() or name in _known_places()


@once
def _forenames() -> set[str]:
    people = Counter(re.findall(r", ([A-Z][a-z]+)", fast(Facet.PERSON).text()))
    return {name for name, count in people.items() if count >= WELL_KNOWN}


def _local_place(name: str, context: set[str], is_located: bool) -> str | None:
    """Of namesakes, the best known in a state or country that the text names, or else anywhere."""
    namesakes = _known_places()[name]
    for place in namesakes:
        if context.intersection(larger_places(place.label)[:1]):
            return place.label
    best = namesakes[0]
    is_clear = best.uses >= WELL_KNOWN or (" " in name and crosses_borders(best.label))
    return best.label if is_clear or (is_located and len(namesakes) == 1) else None


def ranked_places(weights: Mapping[str, float]) -> list[tuple[str, float]]:
    """Each with its share of the weight, counting what lies within it.

    First comes the narrowest place that has most of the weight of the leading country, as LC
    assigns the most specific place that covers a work. The others follow by weight.
    """
    within: Weights = {}
    for place, weight in weights.items():
        for holder in [place, *larger_places(place)]:
            within[holder] = within.get(holder, 0) + weight
    if not within:
        return []
    ranked = sorted(within, key=lambda place: (-within[place], len(larger_places(place)), place))
    country = ranked[0]
    covering = [
        place
        for place in ranked
        if country in [place, *larger_places(place)] and within[place] > within[country] / 2
    ]
    # A state that is there only for its city's sake says nothing more.
    named = [place for place in ranked if place in weights or place == country]
    first = max(covering, key=lambda place: len(larger_places(place)))
    total = sum(weights.values())
    return [(place, within[place] / total) for place in dict.fromkeys([first, *named])]
