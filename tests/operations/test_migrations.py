import os
import signal
import subprocess
import sys
import zipfile

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

from app import schema
from app.db import engine
from tests.support.next_release import upgrade_command, write_release


def columns_of_collections():
    return [column["name"] for column in inspect(engine()).get_columns("collections")]


def test_the_migrations_make_the_models_tables(db):
    context = MigrationContext.configure(db.connection())
    assert compare_metadata(context, schema.all_tables()) == []


def test_the_files_names_give_the_revisions_in_order():
    scripts = ScriptDirectory.from_config(schema.alembic_config()).walk_revisions()
    assert [script.revision for script in scripts][::-1] == schema.revisions()


def test_commands_may_start_together_on_an_empty_folder(tmp_path):
    command = [sys.executable, "-m", "app", "users", "list"]
    environment = os.environ | {"ABOUTNESS_DATA": str(tmp_path / "new")}
    started = [subprocess.Popen(command, env=environment) for _ in range(2)]
    assert [process.wait() for process in started] == [0, 0]


def test_an_upgrade_is_backed_up_first_and_is_whole_or_nothing(cli, db, tmp_path, installation):
    pages = db.scalar(text("SELECT count(*) FROM pages"))
    sites = cli("sites", "list", "--json").json

    dying = write_release(tmp_path / "dying", "import os; os.kill(os.getpid(), 9)")
    assert subprocess.run(upgrade_command(dying)).returncode == -signal.SIGKILL
    assert "later" not in columns_of_collections()
    assert cli("sites", "list", "--json").json == sites
    [backup] = installation.glob("backups/before-upgrade-*.zip")
    assert "aboutness.db" in zipfile.ZipFile(backup).namelist()

    subprocess.run(upgrade_command(write_release(tmp_path / "sound")), check=True)
    assert "later" in columns_of_collections()
    assert db.scalar(text("SELECT count(*) FROM pages")) == pages > 0  # no drop cascaded

    refused = cli("sites", "list")
    assert refused.status == 1
    assert "newer release" in refused.err
    assert db.scalar(text("SELECT version_num FROM alembic_version")) == "9999"
