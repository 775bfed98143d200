"""The article at the start of a title, which filing passes over."""

import re

MOST_NOT_FILED = 9  # the indicator is one digit

_ARTICLES = {
    "dut": "de |het |een ",
    "eng": "the |an? ",
    "fre": "l[ae] |les |une? |l['’]",
    "ger": "der |die |das |eine? ",
    "ita": "il |l[aeo] |gli |un[ao]? |l['’]",
    "por": "[ao]s? |uma? ",
    "spa": "el |las? |los |una? ",
}


def characters_not_filed(title: str, language: str) -> int:
    """An opening article, with the quotation marks and brackets around it."""
    articles = _ARTICLES.get(language, "the ")
    opening = re.match(rf"\W*(?:{articles})\W*(?=\w)", title, re.IGNORECASE)
    return opening.end() if opening and opening.end() <= MOST_NOT_FILED else 0
