import gzip
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.errors import InputError, LimitError
from app.files.report import ImportReport
from app.files.sources import Source
from app.files.tables import read_number, read_table, write_csv
from tests.support.spreadsheets import write_xlsx

COLUMNS = {"site": ["website"], "heading": ["subject heading"]}
CLEAN = 'site,heading\ncafé,"Debts, Public"\nb,Tariff\n'
ROWS = [{"site": "café", "heading": "Debts, Public"}, {"site": "b", "heading": "Tariff"}]


def read(tmp_path, data, report=None):
    path = tmp_path / "subjects.csv"
    path.write_bytes(data)
    rows = read_table(Source.at(path), COLUMNS, list(COLUMNS), report or ImportReport())
    return [row.cells for row in rows]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        gzip.compress(CLEAN.encode()),
        "sep=;\nWebsite;Subject_Heading\ncafé;Debts, Public\n;\nb;Tariff".encode(),
        "Our subjects\n\nHEADING\tnote\t Site \nDebts, Public\t\tcafé\nTariff\tx\tb\n".encode(),
        'site, heading,\ncafé, "Debts, Public",\nsite,heading,\nb, Tariff,\n'.encode(),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, data):
    assert read(tmp_path, data) == ROWS


def test_a_slipped_row_is_reported_by_line_and_the_rest_load(tmp_path):
    report = ImportReport()
    assert read(tmp_path, b"site,heading\na,Debts, Public\nb,Tariff\n", report) == ROWS[1:]
    assert [skip["item"] for skip in report.skipped] == ["subjects.csv, line 2"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'site,heading\na,x\nb,"open\nc,y\n', "line 3: a quotation mark opens here"),
        (b"site,colour\na,red\n", "no header row names the columns site, heading"),
        (b"\x00\x01\x02\x00\x81\x8d" * 50, "not readable text"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged or cut short"),
    ],
)
def test_an_unreadable_table_names_the_cause(tmp_path, data, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, data)


def test_a_formula_is_written_as_text_and_a_number_as_a_number():
    written = write_csv(["a", "b"], [["=1+1", -2]])
    assert written.decode("utf-8-sig") == "a,b\r\n'=1+1,-2\r\n"


@given(st.text("=+-@'\",;ab人", min_size=1))
def test_what_is_written_is_read_back(text):
    source = Source.typed("a.csv", write_csv(list(COLUMNS), [["s", text]]).decode())
    assert [row["heading"] for row in read_table(source, COLUMNS, [], ImportReport())] == [text]


@pytest.mark.parametrize(
    ("text", "number"), [("0,5", 0.5), (" 50 %", 50), ("1e-3", 0.001), ("nan", None), ("", None)]
)
def test_numbers_as_people_type_them(text, number):
    assert read_number(text) == number


def read_book(path):
    return list(read_table(Source.at(path), COLUMNS, list(COLUMNS), ImportReport()))


def test_a_spreadsheets_table_is_found_on_any_sheet_and_its_numbers_read_as_typed(tmp_path):
    table = [["Our subjects"], [], ["Website", "heading"], [12, "Tariff"]]
    [row] = read_book(write_xlsx(tmp_path / "a.xlsx", [["Read me"]], [], table))
    assert (row.place, row.cells) == ("a.xlsx, line 4", {"site": "12", "heading": "Tariff"})


def test_a_sheet_may_begin_anywhere(tmp_path):
    cells = {"C3": "site", "D3": "heading", "C900": "a", "D900": "Tariff"}
    [row] = read_book(write_xlsx(tmp_path / "a.xlsx", cells))
    assert (row.place, row.cells) == ("a.xlsx, line 900", {"site": "a", "heading": "Tariff"})


def test_a_stray_cell_is_refused_before_the_sheet_is_laid_out(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", {"A1": "site", "A2": "a", "BZ1048576": "x"})
    with pytest.raises(InputError, match="in column BZ or row 1,048,576"):
        read_book(path)


def test_a_row_may_have_as_many_columns_as_a_spreadsheet(tmp_path):
    assert read(tmp_path, f"site\theading\n{',' * 20_000}\tx".encode())[0]["heading"] == "x"
    with pytest.raises(LimitError, match="line 2: over 16,384 columns"):
        read(tmp_path, b"site,heading\n" + b"," * 20_000)
    with pytest.raises(LimitError, match="line 1: over 16,384 columns"):
        read(tmp_path, b"," * 20_000)


def test_a_spreadsheet_that_would_fill_the_memory_is_refused(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", {"A1": "site", "B1": "heading", "XFD1048576": "x"})
    with pytest.raises(InputError, match="a stray cell"):
        read_book(path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", bytes(70 * 2**20))
    with pytest.raises(LimitError, match="unpacks to over"):
        read_book(path)


@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-16-le", "utf-8"])
@pytest.mark.parametrize("sample", [13, 100, 101, 102])
def test_a_file_is_read_wherever_a_chunk_of_it_ends(tmp_path, monkeypatch, encoding, sample):
    monkeypatch.setattr("app.files.safe_xml.CHUNK_BYTES", sample)
    text = "\ufeff" * (encoding != "utf-8") + "site,heading\r" + f"café,{'€' * 60}\r\n" * 2
    assert read(tmp_path, text.encode(encoding)) == [{"site": "café", "heading": "€" * 60}] * 2
