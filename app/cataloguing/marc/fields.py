"""Making fields, and finding their place in a record."""

from pymarc import Field, Indicators, Record, Subfield

from app.headings.labels import clean_text

LONGEST_TEXT_BYTES = 9_000


def data_field(tag: str, indicators: str, *subfields: tuple[str, str]) -> list[Field]:
    """A list of the one field, without its empty subfields; empty if they all are."""
    filled = [Subfield(code, text) for code, text in subfields if text]
    return [Field(tag, Indicators(*indicators), filled)] if filled else []


def clipped(text: str) -> str:
    data = clean_text(text).encode()
    if len(data) <= LONGEST_TEXT_BYTES:
        return data.decode()
    return data[:LONGEST_TEXT_BYTES].decode(errors="ignore") + "..."


def sentence(text: str) -> str:
    text = clipped(text)
    return text if not text or text.endswith((*'.?!-"”…。',)) else f"{text}."


def insert(record: Record, field: Field, block_end: str = "", before: Field | None = None) -> None:
    """Put it before a given field, or else after the tags up to its own, or up to `block_end`.

    A catalogue's tags need not be in order, so only the hundred of the nearest tag counts.
    """
    if before is not None:
        place = position(record, before)
    else:
        last = block_end or field.tag
        earlier = [(one.tag, at) for at, one in enumerate(record.fields) if one.tag <= last]
        block = max(earlier, default=("0", -1))[0][0]
        place = max((at for tag, at in earlier if tag[0] == block), default=-1) + 1
    record.fields.insert(place, field)


def position(record: Record, field: Field) -> int:
    return next(at for at, one in enumerate(record.fields) if one is field)


def displayed(field: Field) -> str:
    """As MARC's own documentation writes it."""
    if field.control_field:
        return f"{field.tag} {field.data}"
    indicators = (field.indicator1 + field.indicator2).replace(" ", "#")
    return " ".join([field.tag, indicators, *(f"${code} {text}" for code, text in field.subfields)])
