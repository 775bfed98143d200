"""Which language a text is in, where that can be told."""

import re
from collections.abc import Iterable

from py3langid.langid import MODEL_FILE, LanguageIdentifier
from resiliparse.parse.lang import detect_fast

from app.collections.languages import LANGUAGES
from app.errors import InputError
from app.once import once

LEAST_CHARACTERS = 150
"""A shorter page takes its site's language."""

_OTHERS = """am Amharic bg Bulgarian bn Bengali bs Bosnian ca Catalan cs Czech cy Welsh el Greek
et Estonian fa Persian fo Faroese ga Irish he Hebrew hr Croatian hu Hungarian hy Armenian
id Indonesian is Icelandic ja Japanese km Khmer ko Korean la Latin lt Lithuanian lv Latvian
ms Malay my Burmese ne Nepali no Norwegian ro Romanian sk Slovak sl Slovenian sq Albanian
sr Serbian sw Swahili ta Tamil th Thai tl Tagalog ur Urdu vi Vietnamese"""
NAMES = LANGUAGES | dict(re.findall(r"(\w+) (\w+)", _OTHERS))

SURELY_NOT = 0.01
"""Odds under which even a short text is not in a language."""

_SURE = 0.9
_CLOSE = 450  # English prose scores under this, and text wrongly taken for it mostly over.


@once
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Its three-letter labels are mostly close kin of larger languages, and only sow doubt: it
    # takes lists of English names for Nigerian Pidgin.
    identifier.set_languages([label for label in identifier.labels if len(label) == 2])
    return identifier


def language_name(code: str) -> str:
    return NAMES.get(code) or f"another language ({code})"


def detect_language(text: str, expected: str) -> str:
    """An ISO 639 code, or "" when the text is too short or too mixed to say.

    A rough detector, many times as quick, confirms most pages as `expected`. It errs too often to
    turn a page away, so the rest go to the exact one.
    """
    if len(text) < LEAST_CHARACTERS:
        return ""
    sample = _spread(text)
    language, distance = detect_fast(sample)
    if language == expected and distance < _CLOSE:
        return expected
    language, confidence = _identifier().classify(sample)
    return language if confidence >= _SURE else ""


def language_odds(text: str) -> dict[str, float]:
    """How likely each language is, however short the text."""
    return dict(_identifier().rank(_spread(text)))


def odds_of_codes(text: str, codes: Iterable[str]) -> dict[str, float]:
    """A code may be from any part of ISO 639."""
    odds = language_odds(text)
    return {code: sum(odds.get(one, 0.0) for one in _detected_as(code)) for code in codes}


def _detected_as(code: str) -> set[str]:
    """Bokmål is detected as Norwegian, and Serbo-Croatian as each of its members."""
    from iso639 import Lang, is_language

    if not (code.islower() and len(code) <= 3 and is_language(code)):
        raise InputError(f"“{code[:20]}” is not an ISO 639 language code.", field="languages")
    language = Lang(code)
    if language.pt1 in _identifier().nb_classes:
        return {language.pt1}
    return {one.pt1 for one in [language.macro(), *language.individuals()] if one}


def _spread(text: str, pieces: int = 8, length: int = 200) -> str:
    step = max(length, len(text) // pieces)
    return "".join(text[start : start + length] for start in range(0, len(text), step))
