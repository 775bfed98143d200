import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.files.encodings import ENCODINGS, checked_encoding, decoded, decoding_as
from app.files.marc import read_marc
from app.files.sources import Source
from app.files.text import lines_in, read_lines


def read(data, named=""):
    with decoding_as(named) as decodings:
        text = "".join(read_lines(Source("a.txt", len(data), lambda: io.BytesIO(data))))
    return text, " ".join(decodings.notes())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_needs_no_note(encoding):
    assert read("Łódź".encode(encoding)) == ("Łódź", "")


def test_one_stray_byte_spoils_no_accent():
    text, note = read("Cafés à Łódź\n".encode() + b"it\x92s")
    assert text == "Cafés à Łódź\nit’s"
    assert "(windows-1252) was assumed, which gives “it’s”" in note


def test_the_first_accent_may_come_late():
    text, note = read(b"plain words\n" * 400_000 + "a café".encode("cp1252"))
    assert (text[-6:], "“café”" in note) == ("a café", True)


@pytest.mark.parametrize(
    ("word", "encoding", "assumed"),
    [("Łódź", "windows-1250", "£ódŸ"), ("Cafés", "macintosh", "CafŽs")],
)
def test_a_wrong_assumption_is_shown_and_can_be_overruled(word, encoding, assumed):
    data = f"1,{word},2".encode(encoding)
    note = read(data)[1]
    assert f"which gives “{assumed}”" in note
    assert f"({encoding}) “{word}”" in note
    text, note = read(data, encoding)
    assert (text, f"({encoding}), which gives “{word}”" in note) == (f"1,{word},2", True)


def test_a_byte_order_mark_overrules_a_name():
    assert read("Łódź".encode("utf-8-sig"), "macintosh") == ("Łódź", "")


def test_every_encoding_on_offer_can_be_named():
    assert [checked_encoding(name) for name in ENCODINGS] == list(ENCODINGS)


@given(st.text("aé人\r\n"), st.integers(3, 9))
def test_lines_are_the_same_wherever_chunks_end(text, size):
    data = text.encode()
    chunks = [data[at : at + size] for at in range(0, len(data), size)]
    assert list(lines_in(decoded(chunks), "a", 1000)) == io.StringIO(text, None).readlines()


def test_marcmaker_text_is_read_in_the_named_encoding():
    with decoding_as("windows-1250"):
        [(_, record)] = read_marc(io.BytesIO("=151  \\\\$aŁódź".encode("cp1250")), "a.mrk", print)
    assert record["151"]["a"] == "Łódź"


def test_a_command_reports_the_encoding_and_takes_another(cli, tmp_path):
    (tmp_path / "a.csv").write_bytes("url,title\na.example,Łódź".encode("cp1250"))
    assert "gives “£ódŸ”" in cli("sites", "import", tmp_path / "a.csv").out
    cli("sites", "import", tmp_path / "a.csv", "--encoding", "windows-1250")
    assert [site["title"] for site in cli("sites", "list", "--json").json] == ["Łódź"]
    for name in ("polish", "hex"):
        assert "is not an encoding" in cli("sites", "import", tmp_path, "--encoding", name).err


def test_a_form_names_the_encoding_of_its_files_and_not_of_what_is_pasted(
    collection, client, work, cli
):
    files = {"files": ("a.txt", "Łódź".encode("cp1250"))}
    form = {"encoding": "windows-1250", "pasted": "Cafés"}
    job = client.post("/c/default/headings/import", files=files, data=form).url.path
    work()
    assert "which gives “Łódź”" in client.get(job).text
    assert {row["label"] for row in cli("headings", "list", "--json").json} == {"Cafés", "Łódź"}


def test_a_command_with_no_report_says_it_on_standard_error(cli, tmp_path):
    (tmp_path / "a.txt").write_bytes("Łódź".encode("cp1250"))
    result = cli("headings", "match", tmp_path / "a.txt", "--encoding", "cp1250", "--json")
    assert (result.json[0]["text"], "gives “Łódź”" in result.err) == ("Łódź", True)
