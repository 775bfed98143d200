import gzip
import zipfile

import numpy as np
import pytest

from app.errors import InputError, LimitError, UnavailableError
from app.files.report import ImportReport
from app.files.sources import Source, zip_members
from app.files.storing import load_arrays, replacing, save_arrays
from app.files.text import read_json_lines


def zipped(tmp_path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return Source.at(tmp_path / "a.zip")


def names(source):
    with zip_members(source) as members:
        return [member.name for member in members]


def test_a_zip_gives_its_files_without_the_clutter(tmp_path):
    members = {"b\\1.txt": "x", "a.txt": "x", "__MACOSX/._a.txt": "x", "b/.DS_Store": "x"}
    assert names(zipped(tmp_path, members)) == ["a.txt", "b/1.txt"]


@pytest.mark.parametrize("name", ["../a.txt", "/a.txt", "a/../../b.txt", "C:\\a.txt"])
def test_a_zip_that_names_an_outside_path_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="outside the ZIP"):
        names(zipped(tmp_path, {name: "x"}))


def test_a_zip_whose_unpacking_has_no_bound_is_refused(tmp_path):
    with pytest.raises(InputError, match="ordinary ZIP"):
        names(zipped(tmp_path, {"a.txt": "x"}, zipfile.ZIP_BZIP2))


def test_a_gzip_bomb_is_refused(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(bytes(2**20)) * 100)
    with pytest.raises(LimitError), Source.at(tmp_path / "a.gz").open() as stream:
        stream.read()


def test_bad_json_lines_are_reported_and_the_rest_load():
    report = ImportReport()
    source = Source.typed("a.jsonl", '{"Site": "a"}\n\n{"site": \n[1]\n' + "[" * 100_000)
    assert list(read_json_lines(source, report)) == [("a.jsonl, line 1", {"site": "a"})]
    assert [skip["item"][-1] for skip in report.skipped] == ["3", "4", "5"]


def test_a_failed_write_leaves_the_earlier_file_and_nothing_else(tmp_path):
    def write_and_fail():
        with replacing(tmp_path / "a") as stream:
            stream.write(b"half")
            raise OSError

    (tmp_path / "a").write_bytes(b"whole")
    with pytest.raises(OSError):  # noqa: PT011
        write_and_fail()
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a", b"whole")]


def test_stored_arrays_say_when_they_are_newer_damaged_or_missing(tmp_path):
    path = tmp_path / "a.npz"
    save_arrays(path, {"counts": np.arange(3)}, version=2)
    assert load_arrays(path, version=2)["counts"].tolist() == [0, 1, 2]
    with pytest.raises(UnavailableError, match="newer release"):
        load_arrays(path, version=1)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(UnavailableError, match="damaged"):
        load_arrays(path, version=2)
    path.unlink()
    with pytest.raises(UnavailableError, match="missing"):
        load_arrays(path, version=2)
