"""Whether a creator or a contributor is a person or a body, as far as its spelling tells."""

import regex

from app.headings.record import Kind
from app.metadata.elements import Origin

_CORPORATE = regex.compile(
    r"\b(?:inc|ltd|llc|llp|gmbh|co|corp|of|for|and|the|on|in|against|united|national|international"
    r"|agency|alliance|archives?|association|board|bureau|campaign|cent(?:er|re)|church|club"
    r"|coalition|college|commission|committee|company|council|county|department|foundation|fund"
    r"|group|institute|league|library|ministry|museum|network|office|party|press|project|school"
    r"|society|trust|union|university|watch)\b|&",
    regex.IGNORECASE,
)
_INVERTED = regex.compile(
    r"(?P<name>[^,\d]{2,50}, \p{Lu}[^,\d(]{0,50}?(?:, [JS]r\.?)?)(?: (?P<fuller>\([^()]+\)))?"
    r"(?:, (?P<dates>[^,]{0,15}\d{3,4}[^,]{0,20}))?"
)
_LIKE_A_PERSON = regex.compile(r"\p{Lu}[\p{Ll}\p{M}.'’-]\S*(?: \p{Lu}\S*){1,2}")


def kind_of_name(name: str, origin: Origin | None) -> Kind | None:
    """None where it cannot be told, or where nobody chose the form: such a name is uncontrolled.

    Our own forms ask for a person's surname first, so any other name typed there is a body's.
    """
    if origin == Origin.PAGE:
        return None
    inverted = _INVERTED.fullmatch(name)
    if inverted and (inverted["dates"] or not _is_corporate(inverted["name"])):
        return Kind.PERSON
    is_doubtful = origin == Origin.SHEET and _LIKE_A_PERSON.fullmatch(name)
    return None if is_doubtful and not _CORPORATE.search(name) else Kind.BODY


def _is_corporate(inverted: str) -> bool:
    """A surname alone tells nothing: there are people called Church and Bureau."""
    surname, _, forenames = inverted.partition(", ")
    return bool(_CORPORATE.search(forenames) or (" " in surname and _CORPORATE.search(surname)))


def personal_parts(name: str) -> tuple[str, str, str]:
    """Of a person's name: the name itself, its fuller form and its dates."""
    parts = _INVERTED.fullmatch(name)
    return (parts["name"], parts["fuller"] or "", parts["dates"] or "") if parts else (name, "", "")
