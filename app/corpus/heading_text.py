"""What a heading's record says about its subject, as plain wording that sites might share."""

import re
from collections.abc import Iterator

from app.headings.labels import SUBDIVIDER
from app.headings.models import Heading

NAMING_FIELDS = ("label", "variants", "narrower", "related")
DESCRIBING_FIELDS = (*NAMING_FIELDS, "notes", "description")

_QUALIFIER = re.compile(r"\(([^()]*)\)")
# These stand under thousands of headings, and so say nothing about any one of them.
_STOCK_SUBDIVISIONS = re.compile(
    r"^Classification--Books--|^Libraries--Special collections--"
    r"|--(?:Law and legislation|Government policy|Legal status, laws, etc\.?)(?=--|$)"
)
_OPENING = re.compile(
    r"^(?:here are entered|this heading is used for|use for|used for)\s+"
    r"(?:[\w,-]+\s+){0,6}?(?:works|materials)\b(?:\s+(?:dealing with|discussing|limited to))?"
    r"|^here are entered",
    re.IGNORECASE,
)
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:entered|found) (?:here and also )?under\b|\b(?:additional|second) (?:subject )?"
    r"(?:heading|entry)\b|\bin headings for\b|^th(?:is|e) heading (?:is|may be)\b"
    r"|\b(?:the|this|free-floating) subdivision\b|^see (?:also|under)\b|^for works\b"
    r"|\bheadings? (?:is|are|may be) (?:also )?(?:assigned|subdivided)\b|\bsubdivided by\b",
    re.IGNORECASE,
)
_OTHER_WORKS = re.compile(r"\bworks (?:on|about|discussing|dealing with)\b|\bcollectively\b")
_BETWEEN_SENTENCES = re.compile(r"(?:(?<=[.?!])|(?<=\.\]))\s+(?=[A-Z])")


def field_texts(heading: Heading) -> dict[str, list[str]]:
    """Each field's lines."""
    labels = {
        "label": [heading.label],
        "variants": heading.variants,
        "narrower": heading.narrower,
        "related": heading.related,
        "broader": heading.broader,
    }
    texts = {
        field: [part for label in found for part in label_parts(label, own=field == "label")]
        for field, found in labels.items()
    }
    return texts | {
        "notes": [sentence for note in heading.notes for sentence in describing_sentences(note)],
        "description": [heading.description],
        "source_notes": heading.source_notes,
    }


def label_parts(label: str, own: bool = True) -> Iterator[str]:
    """Its main heading, subdivisions and qualifiers, each in the order of ordinary speech."""
    for part in (label if own else _STOCK_SUBDIVISIONS.sub("", label)).split(SUBDIVIDER):
        yield _uninverted(_QUALIFIER.sub("", part))
        yield from _QUALIFIER.findall(part)


def _uninverted(label: str) -> str:
    """Gives "Frederick Douglass" for "Douglass, Frederick, 1818-1895"."""
    parts = [part.strip() for part in label.split(",")]
    parts = parts[:1] + [part for part in parts[1:] if not re.search(r"\d", part)]
    if len(parts) == 2 and parts[1][:1].isupper():
        return f"{parts[1]} {parts[0]}"
    return ", ".join(parts)


def describing_sentences(note: str) -> Iterator[str]:
    """A scope note without its stock opening, or the sentences that are about other headings."""
    for sentence in _BETWEEN_SENTENCES.split(note.strip()):
        described = _OPENING.sub("", sentence)
        if described != sentence or not _POINTS_ELSEWHERE.search(sentence):
            yield _OTHER_WORKS.sub("", described)
