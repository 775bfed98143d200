"""The subfields of a name: "$a King, Martin Luther, $c Jr., $d 1929-1968"."""

import re

from app.headings.labels import without_final_stop
from app.headings.record import Kind
from app.subjects.gazetteer import place_headed
from app.subjects.jurisdictions import split_qualifier

Terms = list[tuple[str, str]]

_YEAR = r"(?:approximately |ca\. )?\d{3,4}\??(?: B\.C\.| A\.D\.| [A-Z][a-z]+ \d\d?| or \d+)?"
DATES = re.compile(
    rf"(?<=, )(?:{_YEAR}-(?:{_YEAR})?|-{_YEAR}|(?:active|fl\.|[bd]\.) (?:\d\w+ century|{_YEAR}"
    rf"(?:-{_YEAR})?))(?=$|\. | \()"
)
MEETING_DETAILS = re.compile(r"\((?:(\d+(?:st|nd|rd|th)) : )?(\d{4}(?:-\d{4})?)(?: : ([^()]+))?\)$")
_STOP_OUTSIDE_BRACKETS = re.compile(r"\. (?=[^()]*(?:\(|$))")
_ABBREVIATION = re.compile(r"\b(?:Mt|Ft|Dr|Mrs?|Ms|No|no|vs?|Ste|Gen|Col|Rev|Assn|Univ)\.$")
_LAW = re.compile(
    r"\b(?:Act|Acts|Code|Constitution|Amendments?|Resolution|Treaties|Statutes?|Laws?)"
    r"(?:,? (?:of|for|etc)\b.*|,? \d{4}| \(.+\))?\.?$|^(?:Declaration|Charter|Federal [Rr]ules) of"
)
_NUMERAL = re.compile(r"(.+?) ([IVXL]+,?)")


def units(name: str) -> list[str]:
    """ "United States. Congress. Senate" has three. Each but the last keeps its full stop."""
    found, start = [], 0
    for stop in _STOP_OUTSIDE_BRACKETS.finditer(name):
        unit = name[start : stop.start() + 1]
        is_own_stop = without_final_stop(unit) == unit or _ABBREVIATION.search(unit)
        if not is_own_stop or unit.endswith(" etc."):
            found.append(unit)
            start = stop.end()
    return [*found, name[start:]]


def is_government(name: str) -> bool:
    return place_headed(units(name)[0].removesuffix(".")) is not None


def coded_name(label: str, kind: Kind) -> tuple[str, Terms]:
    """The first indicator and the subfields of a heading that has no subdivisions."""
    if kind == Kind.PERSON:
        return _person(label)
    if kind == Kind.BODY:
        return "1" if is_government(label) else "2", _body(label)
    if kind == Kind.MEETING:
        return "2", _meeting(label)
    if kind == Kind.TITLE:
        return "0", [("p" if at else "a", unit) for at, unit in enumerate(units(label))]
    return " ", [("a", label)]


def _body(label: str) -> Terms:
    first, *lower = units(label)
    terms, in_title = [("a", first)], False
    for unit in lower:
        is_law = len(terms) == 1 and _LAW.search(unit) and is_government(label)
        terms.append(("p" if in_title else "t" if is_law else "b", unit))
        in_title = in_title or bool(is_law)
    return terms


def _meeting(label: str) -> Terms:
    if not (match := MEETING_DETAILS.search(label)):
        return [("a", label)]
    details = [(code, text) for code, text in zip("ndc", match.groups(), strict=True) if text]
    written = "(" + " :\n".join(text for _, text in details) + ")"
    codes = (code for code, _ in details)
    return [("a", label[: match.start()].rstrip()), *zip(codes, written.split("\n"), strict=True)]


def _person(label: str) -> tuple[str, Terms]:
    if re.search(r" family(?: \(.+\))?$", label):
        return "3", [("a", label)]
    name, ending = label, []
    if dates := DATES.search(label):
        name, rest = label[: dates.start()].rstrip(), label[dates.end() :]
        is_work = rest.startswith(". ")
        ending = [("d", dates[0] + "." * is_work), ("t" if is_work else "c", rest.lstrip(". "))]
    comma = "," * name.endswith(",")
    name, qualifier = split_qualifier(name.removesuffix(","))
    if qualifier:
        # A fuller form spells out a part of the name: "Eliot, T. S. (Thomas Stearns)".
        is_fuller = all(word[0].isupper() for word in qualifier.split()) and (
            f" {qualifier[0]}" in f" {name}"
        )
        ending.insert(0, ("q" if is_fuller else "c", f"({qualifier}){comma}"))
    first, *others = re.split(r"(?<=,) ", name + ("" if qualifier else comma))
    numeral = _NUMERAL.fullmatch(first)
    has_surname = bool(others) and not numeral and not re.match(r"of |Saint\b|\w+ of ", others[0])
    if has_surname:
        opening = [("a", f"{first} {others.pop(0)}")]
    else:
        opening = [("a", numeral[1]), ("b", numeral[2])] if numeral else [("a", first)]
    terms = [*opening, ("c", " ".join(others)), *ending]
    return "1" if has_surname else "0", [(code, text) for code, text in terms if text]
