"""A table of text as an OpenDocument spreadsheet."""

import io
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from app.files.xml_writing import add, serialised

MEDIA_TYPE = "application/vnd.oasis.opendocument.spreadsheet"


def write_ods(header: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    content = _root("office:document-content", "office", "table", "text")
    table = add(content, "office:body/office:spreadsheet/table:table", table__name="Sheet1")
    add(table, "table:table-column", **{"table:number-columns-repeated": str(len(header))})
    for cells in (header, *rows):
        row = add(table, "table:table-row")
        for text in cells:
            cell = add(row, "table:table-cell", **{"office:value-type": text and "string"})
            for line in text.splitlines():
                add(cell, "text:p", line)
    manifest = _root("manifest:manifest", "manifest")
    for path, media_type in (("/", MEDIA_TYPE), ("content.xml", "text/xml")):
        entry = {"manifest:full-path": path, "manifest:media-type": media_type}
        add(manifest, "manifest:file-entry", **entry)
    out = io.BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED) as package:
        package.writestr("mimetype", MEDIA_TYPE, ZIP_STORED)  # first and plain, as ODF requires
        package.writestr("content.xml", serialised(content, indented=False))
        package.writestr("META-INF/manifest.xml", serialised(manifest))
    return out.getvalue()


def _root(tag: str, *prefixes: str) -> Element:
    names = {f"xmlns:{p}": f"urn:oasis:names:tc:opendocument:xmlns:{p}:1.0" for p in prefixes}
    return Element(tag, names | {f"{prefixes[0]}:version": "1.2"})
