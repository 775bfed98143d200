"""A disk with no byte left, which is a small file system of the test's own."""

import errno
import shutil
import subprocess
import zipfile

import pytest

from app.db import engine
from app.faults import FULL
from app.http.access import SIGN_IN_COOKIE
from app.http.csrf import token_for
from app.reserve import keep_reserve
from tests.support.installation import PASSWORD
from tests.support.postgres import needs_sqlite

pytestmark = needs_sqlite


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=128m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user may not mount a file system")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def installation(stocked, disk):
    with stocked[0].copied_to(disk / "data") as copy, copy.in_use() as folder:
        keep_reserve()
        yield folder


def fill(disk):
    with (disk / "filler").open("ab", buffering=0) as filler:
        try:
            while True:
                filler.write(bytes(2**20))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
    assert shutil.disk_usage(disk).free == 0


def test_one_can_sign_in_and_delete_a_run(installation, disk, stranger, ours):
    stranger.get("/sign-in")
    fill(disk)
    answer = stranger.post("/sign-in", data={"name": "keeper", "password": PASSWORD})
    assert SIGN_IN_COOKIE in stranger.cookies, answer.text
    stranger.headers["X-CSRF-Token"] = token_for(stranger.cookies[SIGN_IN_COOKIE])
    fill(disk)
    assert FULL in stranger.post("/collections", data={"name": "More"}).text
    assert stranger.post(f"/c/default/runs/{ours['comparison_id']}/delete").status_code == 200
    assert not (installation / "collections/1/runs" / str(ours["comparison_id"])).exists()


def test_one_can_back_up_to_another_disk(installation, disk, cli, tmp_path):
    padding = installation / "collections/1/large.npz"  # more than all the reserve
    padding.write_bytes(bytes(20 * 2**20))
    with engine().begin() as connection:
        connection.exec_driver_sql("CREATE TABLE padding AS SELECT zeroblob(20000000)")
    engine().dispose()
    fill(disk)
    assert cli("backup", tmp_path / "saved.zip", "--json").json["collections"]
    assert "collections/1/large.npz" in zipfile.ZipFile(tmp_path / "saved.zip").namelist()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["disk", "saved.zip"]
