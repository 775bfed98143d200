"""Which language a text is in, where that can be told."""

from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from app.collections.languages import LANGUAGES

LEAST_CHARACTERS = 150
"""A shorter page takes its site's language."""

NAMES = LANGUAGES | dict(
    pair.split("=")
    for pair in "am=Amharic bg=Bulgarian bn=Bengali bo=Tibetan bs=Bosnian ca=Catalan cs=Czech "
    "cy=Welsh el=Greek et=Estonian fa=Persian fo=Faroese ga=Irish he=Hebrew hr=Croatian "
    "hu=Hungarian hy=Armenian id=Indonesian is=Icelandic ja=Japanese km=Khmer ko=Korean la=Latin "
    "lt=Lithuanian lv=Latvian ms=Malay my=Burmese ne=Nepali no=Norwegian ro=Romanian sk=Slovak "
    "sl=Slovenian sq=Albanian sr=Serbian sw=Swahili ta=Tamil th=Thai tl=Tagalog ur=Urdu "
    "vi=Vietnamese".split()
)

_SURE = 0.9


@cache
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
