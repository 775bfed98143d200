"""Bytes to text, for every reader. Nothing is guessed, and what is assumed is reported."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import chain

from app.errors import InputError

ASSUMED = "windows-1252"  # what Excel and Notepad write in western Europe and the Americas
ENCODINGS = {
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "macintosh": "Mac Roman",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "windows-1258": "Vietnamese",
    "iso-8859-2": "Central European, from Unix",
    "koi8-r": "Russian, from Unix",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp949": "Korean",
}

_SHOWN_BESIDE = ("windows-1250", "macintosh", "windows-1251")
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
# Decoded with "surrogateescape", a byte that is not UTF-8 stands as a surrogate.
_ASSUMED_LETTERS = {0xDC00 + b: bytes([b]).decode(ASSUMED, "replace") for b in range(128, 256)}
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_LETTERS = re.compile(r"(?:\w|[^\0-\x7f]){0,30}")
_CONTROL = re.compile(r"[\0-\x08\x0e-\x19]")


@dataclass
class Decodings:
    """The encoding that someone named for an import, and what its files were read as."""

    named: str = ""
    # For each encoding and file, a word. Under "", the word still has its surrogates.
    words: dict[str, dict[str, str]] = field(default_factory=dict)

    def notes(self) -> list[str]:
        return [_note(encoding, words) for encoding, words in self.words.items()]


_current: ContextVar[Decodings | None] = ContextVar("decodings", default=None)


@contextmanager
def decoding_as(named: str) -> Iterator[Decodings]:
    token = _current.set(decodings := Decodings(named))
    try:
        yield decodings
    finally:
        _current.reset(token)


def checked_encoding(name: str) -> str:
    try:
        b"ab".decode(name, "replace")
    except (LookupError, ValueError) as error:
        raise InputError(
            f"“{name[:40]}” is not an encoding. Try one of {', '.join(ENCODINGS)}.",
            field="encoding",
        ) from error
    return name


def decoded(chunks: Iterable[bytes], file: str = "", declared: str = "") -> Iterator[str]:
    """In the encoding of its byte order mark, or the one named for `file`, or `declared`.

    Failing these it is UTF-8, in which any other byte is taken as Windows-1252.
    """
    decodings = (file and _current.get()) or Decodings()
    chunks = iter(chunks)
    head = next(chunks, b"")
    marked = _MARKS.get(head[:3]) or _MARKS.get(head[:2])
    encoding = marked or decodings.named or declared or "utf-8"
    is_utf8 = codecs.lookup(encoding).name == "utf-8"
    chunks = chain([head.removeprefix(codecs.BOM_UTF8)], chunks)
    doubtful, before = _NOT_UTF8 if is_utf8 else _NOT_ASCII, ""
    for text in codecs.iterdecode(chunks, encoding, "surrogateescape" if is_utf8 else "replace"):
        if (is_utf8 or not marked) and not text.isascii() and (odd := doubtful.search(text)):
            word = _word_at(before + text, len(before) + odd.start())
            decodings.words.setdefault("" if is_utf8 else encoding, {}).setdefault(file, word)
            text = text.translate(_ASSUMED_LETTERS)
        before = text[-30:]
        yield text


def is_binary(opening: str) -> bool:
    """Packed data has a control character in every 12, where old text has an odd one."""
    opening = opening[:4096].rstrip("\0") or opening[:1]
    return 25 * len(_CONTROL.findall(opening)) > len(opening)


def _word_at(text: str, at: int) -> str:
    before, after = text[max(at - 30, 0) : at][::-1], text[at : at + 30]
    return _LETTERS.findall(before)[0][::-1] + _LETTERS.findall(after)[0]


def _note(encoding: str, words: dict[str, str]) -> str:
    file, word = next(iter(words.items()))
    files = file + (f" and {len(words) - 1:,} more" if len(words) > 1 else "")
    mend = "If that is wrong, import it again and name its encoding."
    if encoding:
        return f"{files}: read as {_called(encoding)}, which gives “{word}”. {mend}"
    as_saved = word.encode(errors="surrogateescape")
    others = ", ".join(f"{_called(e)} “{as_saved.decode(e, 'replace')}”" for e in _SHOWN_BESIDE)
    return (
        f"{files}: some text is not Unicode, so {_called(ASSUMED)} was assumed, which gives "
        f"“{word.translate(_ASSUMED_LETTERS)}”. {mend} Others would give: {others}."
    )


def _called(encoding: str) -> str:
    return f"{ENCODINGS[encoding]} ({encoding})" if encoding in ENCODINGS else encoding
