"""The names in braces by which MARCMaker text spells characters, after LC's table of them."""

import re
import unicodedata
from html.entities import html5
from string import ascii_letters, digits

from pymarc.marc8 import marc8_to_unicode
from pymarc.marc8_mapping import CODESETS

_EXTENDED_LATIN = 0x45
# Each name's byte in MARC-8. pymarc has the characters of the bytes, but not these names.
_NAMED_BYTES = """
joiner 8d nonjoin 8e Lstrok a1 Ostrok a2 Dstrok a3 THORN a4 AElig a5 OElig a6 softsign a7
mlprime a7 middot a8 flat a9 reg aa plusmn ab Ohorn ac Uhorn ad mlrhring ae alif ae mllhring b0
ayn b0 lstrok b1 ostrok b2 dstrok b3 thorn b4 aelig b5 oelig b6 hardsign b7 mlPrime b7 inodot b8
pound b9 eth ba ohorn bc uhorn bd deg c0 scriptl c1 phono c2 copy c3 sharp c4 iquest c5 iexcl c6
eszett c7 euro c8 hooka e0 grave e1 acute e2 circ e3 tilde e4 macr e5 breve e6 dot e7 diaer e8
uml e8 caron e9 ring ea llig eb rlig ec rcommaa ed dblac ee candra ef cedil f0 ogon f1 hookr f1
dotb f2 vlineb f2 dbldotb f3 ringb f4 circb f4 dblunder f5 under f6 commab f7 hookl f7 rcedil f8
breveb f9 ldbltil fa rdbltil fb commaa fe esc 1b space 20 pipe 7c spcirc 5e spgrave 60 sptilde 7e
spundscr 5f hyphen 2d"""
# What follows {esc}, to begin another script.
_SCRIPTS = {
    "arab": "(3", "cjk": "$1", "cyril": "(N", "greek": "g", "hebrew": "(2", "latin": "(B",
    "sub": "b", "super": "p",
}  # fmt: skip
_CYRILLIC = """dje ђ dze ѕ dzhe џ ge г gh ґ gje ѓ h һ iuml ӥ iy и je ј ji ї kje ќ lje љ nje њ tshe ћ
ubreve ў ye є zhua ж"""
_OTHERS = {"agr": "α", "bgr": "β", "ggr": "γ", "asuper": "ª", "osuper": "º", "No": "№"}

_MNEMONIC = re.compile(r"\{(\w+|U\+[0-9A-Fa-f]{4})\}")
_BYTES = {name: int(byte, 16) for name, byte in re.findall(r"(\w+) (\w+)", _NAMED_BYTES)}
_BYTES |= {f"{byte:02X}": byte for byte in (0x1B, *range(0x20, 0x7F), *CODESETS[_EXTENDED_LATIN])}


def _character(byte: int) -> str:
    return chr(CODESETS[_EXTENDED_LATIN][byte][0] if byte > 0x7F else byte)


_ACCENTS = {
    name: _character(byte)
    for name, byte in _BYTES.items()
    if unicodedata.combining(_character(byte))
}
_CHARACTERS = {
    **{letter + name: letter + mark for letter in ascii_letters for name, mark in _ACCENTS.items()},
    **{name.removesuffix(";"): text for name, text in html5.items()},  # {dollar}, {eacute}, {acy}
    **{
        f"{spelling}cy": letter if spelling.islower() else letter.upper()
        for name, letter in re.findall(r"(\w+) (\w)\b", _CYRILLIC)
        for spelling in (name, name.upper(), name.title(), name[:2].upper() + name[2:])
    },
    **{character: character for character in ascii_letters + digits},
    **{name: _character(byte) for name, byte in _BYTES.items()},
    **_OTHERS,
    "rdquofh": "”",
}
_ACCENTED = re.compile(r"((?:\{(?:" + "|".join(_ACCENTS) + r")\}){1,5})(\{\w+\}|.)")


def unescaped(text: str) -> str:
    if "{" not in text:
        return text
    if "{esc}" in text and text.isascii():
        return marc8_to_unicode(_MNEMONIC.sub(_as_marc8, text).encode("latin-1"), True)
    # As in MARC-8, an accent stands before its letter.
    return unicodedata.normalize("NFC", _MNEMONIC.sub(_spelt, _ACCENTED.sub(r"\2\1", text)))


def _spelt(match: re.Match[str]) -> str:
    name = match[1]
    if name.startswith("U+") and not 0xD800 <= (point := int(name[2:], 16)) <= 0xDFFF:
        return chr(point)
    return _CHARACTERS.get(name, match[0])


def _as_marc8(match: re.Match[str]) -> str:
    if match[1] in _BYTES:
        return chr(_BYTES[match[1]])
    text = _SCRIPTS.get(match[1]) or _spelt(match)
    return text if text.isascii() else match[0]
