"""Building and writing XML in which any text is safe."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def add(parent: Element, path: str, text: str | None = None, **attributes: str | None) -> Element:
    """A new element, within new ones if the path has several steps. "a__b" is the attribute a:b."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib = {name.replace("__", ":"): value for name, value in attributes.items() if value}
    return parent


def add_text(parent: Element, path: str, text: str, **attributes: str | None) -> None:
    """Adds nothing if the text is empty."""
    if text:
        add(parent, path, text, **attributes)


def serialised(root: Element, indented: bool = True) -> bytes:
    if indented:
        indent(root)
    text = _FORBIDDEN.sub(" ", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()
