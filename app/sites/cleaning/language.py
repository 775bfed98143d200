"""Which language a text is in, where that can be told."""

from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from app.collections.languages import LANGUAGES

LEAST_CHARACTERS = 150
"""A shorter page takes its site's language."""

_SURE = 0.9
# Not a language, and a pidgin that lists of English names and dialect speech are taken for.
_NEVER = {"zxx", "pcm"}


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([label for label in identifier.labels if label not in _NEVER])
    return identifier


def language_name(code: str) -> str:
    return LANGUAGES.get(code) or f"another language ({code})"


def detect_language(text: str, expected: str) -> str:
    """An ISO 639 code, or "" when the text is too short or too mixed to say.

    A glance or two confirm most pages as `expected`. Only the rest pay for a longer reading.
    """
    if len(text) < LEAST_CHARACTERS:
        return ""
    places = (len(text) // 3, 2 * len(text) // 3) if len(text) > 1500 else (len(text) // 2 - 70,)
    if all(_sure_of(text[start : start + 140]) == expected for start in places):
        return expected
    return _sure_of(_spread(text))


def _sure_of(sample: str) -> str:
    language, confidence = _identifier().classify(sample)
    return language if confidence >= _SURE else ""


def _spread(text: str, pieces: int = 8, length: int = 200) -> str:
    step = max(length, len(text) // pieces)
    return "".join(text[start : start + length] for start in range(0, len(text), step))
