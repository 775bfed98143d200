"""What English needs beyond a dictionary of lemmas."""

import re
from collections.abc import Callable

BOUND_PREFIX = (
    "afro|anglo|anti|bi|co|counter|cyber|de|e|eco|ex|extra|ill|indo|inter|intra|mid|multi|neo|non|"
    "post|pre|pro|pseudo|quasi|re|self|semi|socio|sub|trans|ultra|un|vice|well"
)

# Their dictionary form means something else, or is no word at all.
_KEPT_WHOLE = re.compile(
    "rights|aids|media|united|armed|arms|goods|customs|colored|developing|missing|meeting|training|"
    "learning|funding|founded|founding|mining|banking|advertising|accounting|nursing|planning|"
    "policing|reading|writing|farming|fishing|lynching|kidnapping|manufacturing|marketing|killing|"
    "engineering|hearing|teaching|degrading|overcrowding|pending|wicked|sophisticated|affairs|"
    "statistics|economics|humanities|premises|proceedings|savings|earnings|commons|disabled|"
    "tidings|annals|wales|mars|philippines|netherlands|maldives|seychelles|athens|stevens|"
    "un(?!der|it|if|lock|cover|veil|fold|load)[a-z]+(?:ed|ing)"
)
# The dictionary also lists dialect and obsolete forms ("dice" for die, "maria" for mare), so it is
# asked only about the regular endings and these irregular words.
_INFLECTED = re.compile(
    "[a-z]+(?:s|ed|ing)|[a-z]*men|children|brethren|feet|teeth|oxen|geese|mice|criteria|curricula|fora|"
    "phenomena|(?:up|with|over|under|be|re|mis)?(?:held|stood|took|taken|drew|drawn|built|thrown|"
    "threw|went|gone|sent|led|paid|written|wrote|heard|sold|fell|fallen)|arose|arisen|ate|awoke|"
    "beaten|began|begun|bought|broke|broken|brought|burnt|caught|chose|chosen|clung|crept|dealt|"
    "drank|driven|drove|dug|dwelt|eaten|fed|fled|flew|forbade|forbidden|forgot|forgotten|fought|"
    "found|grew|grown|hid|hidden|hung|kept|knelt|lent|lost|meant|met|ran|rang|rode|sang|sank|sat|"
    "shown|slept|sought|spent|spoke|spoken|sprang|stole|stolen|struck|sung|swept|swore|taught|"
    "torn|wept|wore|worn|blew|blown|flown|flung|froze|frozen|forgave|forgiven|leapt|learnt|ridden|"
    "risen|shook|shaken|slain|sunk|swam|sworn|swung|woke"
)
# It also has old spellings for lemmas: growe, thinke, mixe, travell, preferr.
_OLD_SPELLING = re.compile(
    r"(?:[a-z]{2}[wyx]|[nrls]k|[nr]d|ail|ear|ing(?<=[sr]ing)(?<!fring)(?<!cring)|long|elop|osit)e$"
    r"|[a-z]{3}(?:(?<![mpw])ell|err)$"
)
# LCSH names a people in the plural, which the dictionary often lacks or takes for another word.
_PEOPLES = re.compile(
    "(?:apache|azeri|aztec|bahai|bangladeshi|berber|bosniak|briton|chechen|cherokee|croat|czech|"
    "dalit|dane|filipino|finn|greek|hazara|hutu|igbo|inca|iraqi|israeli|kashmiri|kazakh|kosovar|"
    "kurd|kuwaiti|latina|mennonite|mongol|navajo|oromo|pakistani|rohingya|sahrawi|saudi|scot|"
    "seminole|serb|slovak|somali|spaniard|tajik|tamil|turk|tutsi|u[iy]ghur|uzbek|yazidi|yemeni)s"
)
_CORRECTIONS = {
    "loaves": "loaf",
    "halves": "half",
    "determining": "determine",
    "lives": "life",
    "wives": "wife",
    "thieves": "thief",
    "morals": "moral",
    "trafficked": "trafficking",
    "coloured": "colored",
    "to-day": "today",
    "to-morrow": "tomorrow",
    "to-night": "tonight",
}
# These spell stop words, from which their keys must differ.
ACRONYMS = {"US": "u.s.", "WHO": "w.h.o.", "IT": "i.t."}
_DOTTED = {"u.k.": "uk", "u.n.": "un", "e.u.": "eu"} | {key: key for key in ACRONYMS.values()}
_ACRONYM = f"(?:{'|'.join(ACRONYMS)})"
_AMONG_CAPITALS = re.compile(
    rf"(?<=[A-Z]{{2}} ){_ACRONYM}\b(?! [A-Z]?[a-z])"
    rf"|(?<![a-z] )\b{_ACRONYM}(?= [A-Z]{{2,}}(?![\w-]))"
)
_NEVER_CLOSED = {"re", "self", "ex", "vice"}  # To re-sign is not to resign.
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
_MAY_BE_BRITISH = re.compile(
    "our|[iy]s[eia]|[bt]re|nce|mme|ge[mi]|ae"
)  # spares most words the rules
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
    return _DOTTED.get(word.rstrip(".") + ".", letters if len(letters) > 2 else letters[-1])


def without_false_acronyms(text: str) -> str:
    """Lowers those of "WHO WE ARE" and "CONTACT US". Every character keeps its place."""
    if not any(acronym in text for acronym in ACRONYMS):
        return text
    return _AMONG_CAPITALS.sub(lambda word: word[0].lower(), text)


def lemma(word: str, look_up: Callable[[str], str | None]) -> str:
    if word in _CORRECTIONS:
        return _CORRECTIONS[word]
    if _KEPT_WHOLE.fullmatch(word):
        return word
    if _PEOPLES.fullmatch(word):
        return word[:-1]
    if "-" in word:
        prefix, _, rest = word.partition("-")
        closed = prefix == "anti" or (prefix not in _NEVER_CLOSED and look_up(prefix + rest))
        return prefix + rest if closed else f"{prefix}-{lemma(rest, look_up)}"
    if (american := _american(word)) != word and look_up(american):
        return american
    return _uninflected(word, look_up) if _INFLECTED.fullmatch(word) else word


def _uninflected(word: str, look_up: Callable[[str], str | None]) -> str:
    found = look_up(word) or word
    if word.endswith(("ed", "ing")) and _OLD_SPELLING.search(found) and look_up(found[:-1]):
        return found[:-1]
    if found == word and word.endswith(("ans", "ists")) and look_up(word[:-1]):
        return word[:-1]  # The dictionary takes many peoples and creeds for names in the plural.
    return found


def _american(word: str) -> str:
    if not _MAY_BE_BRITISH.search(word) or _ALWAYS_ISE.search(word):
        return word
    for pattern, american in _BRITISH:
        word = pattern.sub(american, word)
    return word
