"""The least that makes an `.xlsx` file."""

import zipfile
from xml.sax.saxutils import escape

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


def write_xlsx(path, *sheets):
    """Each sheet is a list of rows, or a dictionary of cells by their names, such as `B2`."""
    numbers = range(1, len(sheets) + 1)
    named = "".join(f'<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>' for n in numbers)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", _relations("officeDocument", ["xl/workbook.xml"]))
        book.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns="{MAIN}" xmlns:r="{RELATION}"><sheets>{named}</sheets></workbook>',
        )
        files = [f"worksheets/sheet{n}.xml" for n in numbers]
        book.writestr("xl/_rels/workbook.xml.rels", _relations("worksheet", files))
        for file, sheet in zip(files, sheets, strict=True):
            book.writestr(f"xl/{file}", _sheet(sheet))
    return path


def _relations(kind, targets):
    each = (
        f'<Relationship Id="r{n}" Type="{RELATION}/{kind}" Target="{target}"/>'
        for n, target in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{PACKAGE}">{"".join(each)}</Relationships>'


def _sheet(cells):
    if isinstance(cells, list):
        cells = {
            f"{chr(column)}{number}": value
            for number, row in enumerate(cells, 1)
            for column, value in enumerate(row, ord("A"))
        }
    rows = "".join(f"<row>{_cell(*cell)}</row>" for cell in cells.items())
    return f'<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData></worksheet>'


def _cell(name, value):
    if isinstance(value, str):
        return f'<c r="{name}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f'<c r="{name}"><v>{value}</v></c>'
