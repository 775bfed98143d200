"""The many ways of writing one heading, and the keys by which they are known to be the same."""

import re
import unicodedata
from collections.abc import Iterable

import regex

SUBDIVIDER = "--"

# A spaced en dash subdivides; a bare one joins dates ("1939–1945").
_SUBDIVIDERS = re.compile(r" ?(?:--(?!-)|—| – ) ?")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x9f\u200b\ufeff\ud800-\udfff]")
# A full stop that belongs to an initial or an abbreviation: "U.S.", "etc.", "Jr.".
_OWN_STOP = regex.compile(
    r"(?:(?<![\w'’])\p{L}\p{M}*|\b(?:etc|Inc|Ltd|Co|Corp|Bros|Dept|Jr|Sr|St|cent|pseud)|\.)\.$"
)
_LATIN_ACCENTS = re.compile(r"[\u0300-\u036f\ufe20-\ufe2f'’ʹʺʻʼ]")
_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+[+#]*")
_STOPS = re.compile(r"(?<!\d)\.|\.(?!\d)")
_SPACE_BY_PUNCTUATION = re.compile(r" (?=[-,;:()/&])|(?<=[-,;:()/&]) ")
_HYPHENS = str.maketrans("‐‑–’", "---'")


def clean_text(text: str) -> str:
    """Composed, on one line, with single spaces."""
    if not text.isascii() or not text.isprintable():
        text = unicodedata.normalize("NFC", _CONTROLS.sub("", text))
    return " ".join(text.split())


def clean_label(text: str) -> str:
    """A heading as LC writes it, with a bare `--` before each subdivision."""
    return _SUBDIVIDERS.sub(SUBDIVIDER, clean_text(text))


def without_final_stop(label: str) -> str:
    """Drop the full stop with which a catalogue ends a heading."""
    return label if _OWN_STOP.search(label[-12:]) else label.removesuffix(".").rstrip()


def as_heading(typed: str) -> str:
    """A typed or catalogued string in the form that its record would have."""
    return without_final_stop(clean_label(typed))


def label_key(text: str) -> str:
    """Equal for strings that differ only in spacing, full stops, case or Unicode composition."""
    words = _STOPS.sub(" ", clean_label(text).casefold().translate(_HYPHENS)).split()
    return _SPACE_BY_PUNCTUATION.sub("", " ".join(words))


def search_words(text: str) -> list[str]:
    """The words of a heading as someone might type them: no accents, capitals or punctuation."""
    return _WORD.findall(_LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())))


def search_key(text: str) -> str:
    return " ".join(search_words(text))


def main_heading(label: str) -> str:
    return clean_label(label).partition(SUBDIVIDER)[0]


def shortenings(label: str) -> list[str]:
    """The heading with its subdivisions dropped one by one, down to the main heading."""
    parts = clean_label(label).split(SUBDIVIDER)
    return [SUBDIVIDER.join(parts[:end]) for end in range(len(parts) - 1, 0, -1)]


def distinct(texts: Iterable[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text]


def word_openings(key: str) -> tuple[str, ...]:
    """How each word of a search key starts, which a slip in spelling usually leaves alone."""
    return tuple(word[:3] for word in key.split())
