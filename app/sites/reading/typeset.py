"""Mends what typesetting leaves in text that has come out of a PDF."""

import re
import unicodedata

import regex

# Ligatures, and the joined forms of Arabic letters.
_GLYPHS = re.compile("[\ufb00-\ufb06\ufb50-\ufdff\ufe70-\ufefc]+")
_UNMAPPED = re.compile(r"\(cid:\d+\)")
_LEADERS = re.compile(r"\.(?: ?\.){5,}+")
_ACCENTS = dict(zip("´`¨ˆ˜ˇ¸˚", "\u0301\u0300\u0308\u0302\u0303\u030c\u0327\u030a", strict=True))
_GLYPH_OR_ACCENT = re.compile(f"[\ufb00-\ufefc{''.join(_ACCENTS)}]")
# TeX sets an accent before its letter. Before any other letter, ´ is somebody's apostrophe.
_LOOSE_ACCENT = re.compile(
    r"(?i:´[aeiouı]|(?<=\w)`[aeou](?=\w)|¨[aeiouı]|ˆ[aeiouı](?=\w)|˜[ano](?=\w)|ˇ[csrze]|¸c|˚[au])"
)
# PDFium writes U+FFFE or U+0002 for a hyphen that ended a line, with the line's end.
_LINE_END_HYPHEN = regex.compile(
    r"(?<=(\p{L}{2,40}))(?:[\ufffe\x02]|[-\xad\u2010] *+\r?\n\f? *+)(?=(\p{Ll}{2,40}))"
)
_HYPHENS_AT_LINE_ENDS = [hyphen + end for hyphen in "-\xad\u2010" for end in ("\n", "\r", " \n")]
_BREAK_MARK = re.compile("[\ufffe\x02]")
_COMPOUND = regex.compile(r"\b\p{L}++(?=(-\p{L}++))")
_WORD = re.compile(r"\w+")


def mended(text: str) -> str:
    """Most text needs nothing, and looking for a character is far quicker than a pattern."""
    if not text.isascii() and _GLYPH_OR_ACCENT.search(text):
        text = _GLYPHS.sub(lambda glyphs: unicodedata.normalize("NFKC", glyphs[0]), text)
        text = _LOOSE_ACCENT.sub(_accented, text)
    text = _LEADERS.sub(" ", _UNMAPPED.sub("", text))
    if "\ufffe" in text or "\x02" in text or any(h in text for h in _HYPHENS_AT_LINE_ENDS):
        text = _BREAK_MARK.sub("-", _with_words_joined(text))
    return text


def _accented(pair: re.Match[str]) -> str:
    accent, letter = pair[0][0], pair[0][1]
    return unicodedata.normalize("NFC", letter.replace("ı", "i") + _ACCENTS[accent])


def _with_words_joined(text: str) -> str:
    """A word that a line's end divided keeps its hyphen if the text spells it so elsewhere."""
    lowered = text.lower()
    compounds = {found[0] + found[1] for found in _COMPOUND.finditer(lowered)}
    words = set(_WORD.findall(lowered))

    def joint(found: regex.Match[str]) -> str:
        first, second = found[1].lower(), found[2]
        return "-" if f"{first}-{second}" in compounds and first + second not in words else ""

    return _LINE_END_HYPHEN.sub(joint, text)
