"""What running text calls the countries and a few cities, and FAST's heading for each."""

import re

from babel import Locale, UnknownLocaleError

from app.once import once
from app.subjects.fast import Facet, fast
from app.subjects.jurisdictions import DIVISIONS, UNITED_STATES

# By ISO 3166 code, the countries that LC does not call as Unicode's locale data does in English.
_LC_NAMES = {
    "AM": "Armenia (Republic)", "BM": "Bermuda Islands", "CD": "Congo (Democratic Republic)",
    "CG": "Congo (Brazzaville)", "CV": "Cabo Verde", "CZ": "Czech Republic",
    "FM": "Micronesia (Federated States)", "GB": "Great Britain", "GE": "Georgia (Republic)",
    "HK": "China--Hong Kong", "KP": "Korea (North)", "KR": "Korea (South)", "MM": "Burma",
    "PS": "Palestine", "RU": "Russia (Federation)", "TR": "Turkey", "XK": "Kosovo (Republic)",
    "YE": "Yemen (Republic)", "VI": "United States Virgin Islands",
    "EU": "European Union countries",
}  # fmt: skip
_DOMAINS = {"gov": "US", "mil": "US", "edu": "US", "uk": "GB"}
_SOLD_ABROAD = {"ai", "cc", "co", "fm", "gg", "io", "ly", "me", "tk", "to", "tv", "ws"}
_OTHER_NAMES = {
    UNITED_STATES: "U.S.; US; USA; U.S.A.; America; United States of America",
    "Great Britain": "UK; U.K.; Britain",
    "New York (State)": "New York State",
    "New York (State)--New York": "New York; New York City; NYC",
    "Washington (D.C.)": "Washington DC; Washington, DC; Washington, D.C.; District of Columbia",
    "Washington (State)": "Washington State",
    "Congo (Democratic Republic)": "Democratic Republic of the Congo; Democratic Republic of Congo",
    "Korea (North)": "Democratic People's Republic of Korea; DPRK",
    "Korea (South)": "Republic of Korea",
    "Russia (Federation)": "Russian Federation",
    "China--Tibet Autonomous Region": "Tibet",
    "Côte d'Ivoire": "Ivory Coast",
    "Gaza Strip": "Gaza",
    "Soviet Union": "USSR",
    "Burma": "Myanmar",
    "Vietnam": "Viet Nam",
}
# Those that `_adjectives` would not make. "English" is left out, as it mostly names the language.
_IRREGULAR = """
    American=United States; British=Great Britain; French=France; Dutch=Netherlands; Greek=Greece;
    Swiss=Switzerland; Thai=Thailand; Danish=Denmark; Polish=Poland; Spanish=Spain; Irish=Ireland;
    Swedish=Sweden; Finnish=Finland; Turkish=Turkey; Scottish=Scotland; Welsh=Wales; German=Germany;
    Norwegian=Norway; Portuguese=Portugal; Lebanese=Lebanon; Peruvian=Peru; Belgian=Belgium;
    Filipino=Philippines; Philippine=Philippines; Afghan=Afghanistan; Czech=Czech Republic;
    Soviet=Soviet Union; Somali=Somalia; Saudi=Saudi Arabia; Uzbek=Uzbekistan; Kazakh=Kazakhstan;
    Congolese=Congo (Democratic Republic); Cypriot=Cyprus; Honduran=Honduras; Moroccan=Morocco;
    Salvadoran=El Salvador; Icelandic=Iceland; Slovak=Slovakia; Panamanian=Panama;
    American Indian=United States; European=Europe; African=Africa; Asian=Asia;
    Latin American=Latin America; African American=United States; Native American=United States
"""
_UNSPACED = ("zh", "ja", "th", "km", "lo", "my", "ko", "ar", "he")  # or joined to their particles


@once
def countries() -> dict[str, str]:
    """FAST's headings by ISO 3166 code."""
    english = Locale("en").territories.items()
    names = {code: _spelt_out(name) for code, name in english if code.isalpha()} | _LC_NAMES
    found = {code: fast(Facet.PLACE).find(name) for code, name in names.items()}
    return {code: place.label for code, place in found.items() if place}


def _spelt_out(name: str) -> str:
    return name.replace("&", "and").replace("St. ", "Saint ").replace("’", "'")


def country_of_host(host: str) -> str | None:
    domain = host.rpartition(".")[2].lower()
    return None if domain in _SOLD_ABROAD else countries().get(_DOMAINS.get(domain, domain.upper()))


@once
def english_names() -> dict[str, str]:
    names = {_spelt_out(Locale("en").territories[code]): at for code, at in countries().items()}
    names |= {name: name for divisions in DIVISIONS.values() for name in divisions}
    others = {name: place for place, text in _OTHER_NAMES.items() for name in text.split("; ")}
    return {name: place for name, place in names.items() if name != "Victoria"} | others


@once
def adjectives() -> dict[str, str]:
    """The rules make words that do not exist, which does no harm, since no text has them."""
    made = {word: place for name, place in english_names().items() for word in _adjectives(name)}
    irregular = (entry.strip().partition("=") for entry in _IRREGULAR.split(";"))
    return made | {word: place for word, _, place in irregular}


def _adjectives(name: str) -> list[str]:
    if name.isupper():
        return []
    stem = name.rstrip("aeoy")
    return [f"{name}n", f"{name}i", f"{name}an", f"{stem}an", f"{stem}ian", f"{stem}ese"]


@once
def names_in(language: str) -> tuple[re.Pattern[str], dict[str, str]] | None:
    """A pattern for the countries' names in a language, and the heading for each name."""
    try:
        territories = Locale.parse(language).territories
    except (UnknownLocaleError, ValueError):
        return None
    names = {territories[code]: at for code, at in countries().items() if code in territories}
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = either if language in _UNSPACED else rf"\b(?:{either})\b"
    return (re.compile(pattern), names) if names else None
