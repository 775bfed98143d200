"""Languages as people write them, and their MARC codes (ISO 639-2/B)."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from iso639 import Lang
from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

from app.sites.cleaning.language import NAMES

UNDETERMINED = "und"

_SEPARATORS = re.compile(r"[,/]| and | & ")
_TAG = re.compile(r"([A-Za-z]{2,3})(?:[-_]\w{2,4})*")
_CODES = {name.casefold(): code for code, name in NAMES.items()}


class Language(NamedTuple):
    name: str
    code: str  # empty where the name is not known
    short_code: str = ""  # of two letters, where it has one


def languages_in(texts: Iterable[str]) -> list[Language]:
    found = []
    for text in texts:
        whole = _language(text)
        parts = [_language(part.strip(" .")) for part in _SEPARATORS.split(text) if part.strip()]
        found += parts if not whole.code and all(part.code for part in parts) else [whole]
    return list(dict.fromkeys(found))


@lru_cache(1_000)
def _language(text: str) -> Language:
    tag = _TAG.fullmatch(text)
    for spelling in (_CODES.get(text.casefold()), tag and tag[1].lower(), text, text.title()):
        with suppress(InvalidLanguageValue, DeprecatedLanguageValue):
            known = Lang(spelling or "")
            if code := known.pt2b or (known.macro() or known).pt2b:
                return Language(
                    NAMES.get(known.pt1) or known.name.partition(" (")[0], code, known.pt1 or code
                )
    return Language(text, "")
