"""What English needs beyond a dictionary of lemmas."""

import re
from collections.abc import Callable

BOUND_PREFIXES = ["afro", "anglo", "anti", "bi", "co", "counter", "cyber", "de", "e", "eco", "ex", "extra", "indo", "inter", "intra", "mid", "multi", "neo", "non", "post", "pre", "pro", "pseudo", "quasi", "re", "self", "semi", "socio", "sub", "trans", "ultra", "un", "vice"]

# Their dictionary form means something else, or is plainly wrong.
_KEPT_WHOLE = frozenset(
    ["rights", "aids", "media", "united", "armed", "arms", "goods", "customs", "colored", "developing", "missing", "elder", "meeting", "training", "learning", "funding", "founded", "founding", "mining", "banking", "advertising", "accounting", "nursing", "planning", "policing", "reading", "writing", "farming", "fishing", "lynching", "kidnapping", "manufacturing", "marketing", "engineering", "hearing", "lgbt", "wales", "mars", "philippines", "netherlands", "maldives", "seychelles", "athens", "economics", "humanities", "premises", "proceedings", "savings", "earnings", "commons", "disabled"]
)
_CORRECTIONS = {
    "developed": "develop",
    "singing": "sing",
    "lives": "life",
    "worse": "bad",
    "worst": "bad",
    "trafficked": "trafficking",
    "coloured": "colored",
    "to-day": "today",
    "to-morrow": "tomorrow",
    "to-night": "tonight",
}
_DOTTED = {"u.s.": "u.s.", "u.k.": "uk", "u.n.": "un", "e.u.": "eu"}
_CLITIC = re.compile(r"'(?:s|d|m|ll|re|ve)$")

# LCSH spells the American way, and "child labour" has to meet "Child labor".
_BRITISH = [
    (re.compile(pattern), american)
    for pattern, american in [
        (
            r"(arm|behavi|col|endeav|fav|flav|harb|hon|hum|lab|neighb|rum|savi|vap|vig)our",
            r"\1or",
        ),
        (r"(?<=\w{3}[^aeiou])is(e|ed|es|ing|er|ers|ation|ations|ational)$", r"iz\1"),
        (r"lys(e|ed|ing)$", r"lyz\1"),
        (r"(cent|fib|lit|met|theat)re(s?)$", r"\1er\2"),
        (r"(defen|offen|licen)ce(s?)$", r"\1se\2"),
        (r"gramme(s?)$", r"gram\1"),
        (r"^(judg|acknowledg|ag)e(ment|ments|ing)$", r"\1\2"),
        (r"^(p|h|an|orthop|gyn|encyclop)ae(?=[dmc])", r"\1e"),
    ]
]
_ALWAYS_ISE = re.compile(
    r"(?:advert|compr|comprom|enterpr|exerc|expert|franch|improv|merchand|parad|prem|prom|"
    r"superv|surpr|telev|treat|circumc|desp|chast)is"
)


def without_clitic(word: str) -> str:
    """Gives "child" for "child's", "we" for "we'll", and "not" for "don't"."""
    return "not" if word.endswith("n't") else _CLITIC.sub("", word)


def abbreviation(word: str) -> str:
    """A dotted abbreviation without its dots. Two letters are nearly always someone's initials."""
    letters = word.replace(".", "")
    return letters if len(letters) > 2 else _DOTTED.get(word.rstrip(".") + ".", letters[-1])


def lemma(word: str, look_up: Callable[[str], str | None]) -> str:
    if word in _CORRECTIONS:
        return _CORRECTIONS[word]
    if word in _KEPT_WHOLE:
        return word
    if "-" in word:
        prefix, _, rest = word.partition("-")
        closed = look_up(prefix + rest) and prefix not in ("re", "self", "ex", "vice")
        return prefix + rest if closed else f"{prefix}-{lemma(rest, look_up)}"
    if (american := _american(word)) != word and look_up(american):
        return american
    found = look_up(word) or word
    if found == word and word.endswith(("ans", "ists")) and look_up(word[:-1]):
        return word[:-1]  # The dictionary takes many peoples and creeds for names in the plural.
    return found


def _american(word: str) -> str:
    if _ALWAYS_ISE.search(word):
        return word
    for pattern, american in _BRITISH:
        word = pattern.sub(american, word)
    return word
