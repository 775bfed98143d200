"""A heading as it would be said, which is how a sentence model understands it best."""

import re

_QUALIFIER = re.compile(r" \([^()]*\)")


def spoken(label: str) -> str:
    """Gives "Canadian Art, History" for "Art, Canadian--History"."""
    return ", ".join(map(_uninverted, label.split("--")))


def without_qualifiers(label: str) -> str:
    return _QUALIFIER.sub("", label)


def _uninverted(label: str) -> str:
    name = without_qualifiers(label)
    first, comma, second = name.partition(", ")
    if comma and second[:1].isupper() and not re.search(r"[\d,]", second):
        return " ".join([second, first, *(one.strip() for one in _QUALIFIER.findall(label))])
    return label
