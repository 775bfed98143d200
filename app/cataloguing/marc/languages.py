"""What a record says of a site's language: its code, and the article that filing passes over."""

import re

UNDETERMINED = "und"
MOST_NOT_FILED = 9  # the indicator is one digit

_ISO_AND_MARC = """am amh ar ara bg bul bn ben bs bos ca cat cs cze cy wel da dan de ger el gre
en eng es spa et est fa per fi fin fo fao fr fre ga gle he heb hi hin hr hrv hu hun hy arm id ind
is ice it ita ja jpn ka geo km khm ko kor la lat lt lit lv lav ms may my bur ne nep nl dut no nor
pl pol pt por ro rum ru rus sk slo sl slv sq alb sr srp sv swe sw swa ta tam th tha tl tgl tr tur
uk ukr ur urd vi vie zh chi"""
_CODES = dict(re.findall(r"(\w+) (\w+)", _ISO_AND_MARC))
_ARTICLES = {
    "dut": "de |het |een ",
    "eng": "the |an? ",
    "fre": "l[ae] |les |une? |l['’]",
    "ger": "der |die |das |eine? ",
    "ita": "il |l[aeo] |gli |un[ao]? |l['’]",
    "por": "[ao]s? |uma? ",
    "spa": "el |las? |los |una? ",
}


def marc_language(iso_code: str) -> str:
    return _CODES.get(iso_code, UNDETERMINED)


def characters_not_filed(title: str, language: str) -> int:
    """An opening article, with the quotation marks and brackets around it."""
    articles = _ARTICLES.get(language, "the ")
    opening = re.match(rf"\W*(?:{articles})\W*(?=\w)", title, re.IGNORECASE)
    return opening.end() if opening and opening.end() <= MOST_NOT_FILED else 0
