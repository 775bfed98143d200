"""The text of a PDF, as paragraphs."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

import pypdfium2

from app.errors import InputError
from app.sites.reading.typeset import mended

_PDFIUM = threading.Lock()  # The library is not thread-safe.
# Word and its like give a PDF the name of the file that it was printed from.
_FILE_AS_TITLE = re.compile(
    r"(?i)microsoft \w+ - .*|.*\.(?:docx?|rtf|indd|qx[dp]|dvi|pdf)|untitled"
)
_UNREADABLE = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_DIVIDED = re.compile(r"\w-$")
_DIGITS = re.compile(r"\d+")


def read_pdf(body: bytes) -> tuple[str, str]:
    """Its title and its text."""
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(body)) as document:
            title = document.get_metadata_value("Title")
            sheets = [_lines(sheet) for sheet in document]
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        raise InputError("This PDF is damaged, or locked with a password.") from error
    if not any(sheets):
        raise InputError("This PDF holds no text. If it is a scan, it needs OCR first.")
    text = mended("".join(_paragraphs(_without_running_heads(sheets))))
    if 2 * len(_UNREADABLE.findall(text)) > len(text):
        raise InputError("This PDF's fonts do not say which letters they draw. It needs OCR first.")
    return "" if _FILE_AS_TITLE.fullmatch(title.strip()) else title, text


def _lines(sheet: pypdfium2.PdfPage) -> list[str]:
    with closing(sheet), closing(sheet.get_textpage()) as text:
        lines = text.get_text_range().splitlines()
    return [line.strip() for line in lines if line.strip()]


def _without_running_heads(sheets: list[list[str]]) -> list[str]:
    """Drops the top and bottom lines that recur from sheet to sheet, numbers aside."""
    margins = Counter(
        shape
        for lines in sheets
        for shape in {_DIGITS.sub("", line) for line in lines[:2] + lines[-2:]}
    )
    often = max(3, len(sheets) // 3)
    return [
        line
        for lines in sheets
        for at, line in enumerate(lines)
        if len(lines) <= 4 or 2 <= at < len(lines) - 2 or margins[_DIGITS.sub("", line)] < often
    ]


def _paragraphs(lines: list[str]) -> Iterator[str]:
    """A line that falls short of the usual measure ends its paragraph."""
    measure = sorted(map(len, lines))[len(lines) // 2] if lines else 0
    for line in lines:
        yield line + ("\n" if len(line) < 0.8 * measure or _DIVIDED.search(line) else " ")
