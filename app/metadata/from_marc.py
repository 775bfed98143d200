"""The elements in a site's own catalogue record."""

from pymarc import Record

from app.headings.labels import clean_text, without_final_stop
from app.headings.readers.marc_fields import label_of
from app.metadata.elements import Values


def values_in(record: Record) -> Values:
    def texts(code: str, *tags: str) -> list[str]:
        fields = (f for f in record.get_fields(*tags) if f.tag != "264" or f.indicator2 == "1")
        return [clean_text(text) for field in fields for text in field.get_subfields(code)]

    def names(*tags: str) -> list[str]:
        return [_bare(label_of(field)) for field in record.get_fields(*tags)]

    fixed = "".join(field.data or "" for field in record.get_fields("008"))
    values = {
        "creator": names("100", "110", "111"),
        "contributor": names("700", "710", "711", "720"),
        "publisher": list(map(_bare, texts("b", "264", "260")))[:1],
        "date": list(map(_bare, texts("c", "264", "260") or texts("a", "362")))[:1],
        "language": texts("a", "041") or [fixed[35:38].strip("| ")],
        "genre": names("655"),
        "extent": list(map(_bare, texts("a", "300")))[:1],
        "relation": list(map(_bare, texts("t", "773"))),
        "rights": texts("a", "540", "506"),
        "source": texts("a", "588"),
    }
    return {name: list(dict.fromkeys(filter(None, found))) for name, found in values.items()}


def _bare(text: str) -> str:
    return without_final_stop(text.rstrip(" ,:;/"))
