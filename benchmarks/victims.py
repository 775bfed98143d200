"""The work that `benchmarks.kills` interrupts.

Each kind has `begin`, which starts it afresh, and `outcome`, which must come out the same whether
or not it was interrupted.
"""

import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import threading
import zipfile
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pymarc import MARCReader
from sqlalchemy import select

from app.cataloguing.suggesting import suggester
from app.cataloguing.upkeep import READ
from app.collections.store import create_collection, delete_collection
from app.jobs.models import Job
from app.jobs.queue import active_jobs
from app.operations.archive import DATABASE
from app.operations.backing_up import kept_backups
from app.operations.copying import snapshot
from app.publishing.jobs import PREVIEW
from app.runs.models import Run
from app.search.jobs import INDEX
from app.sites.importing import add_entries
from app.sites.jobs import CRAWL, IMPORT
from app.sites.models import Page, Site
from app.sites.reading.entries import Origin, Seed
from app.suggest import state
from app.upkeep import last_job
from tests.support.next_release import upgrade_command, write_release
from tests.support.themes import THEMES, add_themes, theme_text
from tests.support.waiting import eventually


class Work:
    def __init__(self, db, administrator):
        self.db, self.visitor = db, administrator
        self.collection = None

    def post(self, kind, path, **body):
        """The job that this request starts."""
        self.visitor.post(f"/c/{self.collection.slug}{path}" if self.collection else path, **body)
        return self.db.scalar(
            select(Job)
            .filter_by(collection_id=self.collection and self.collection.id, kind=kind)
            .order_by(Job.id.desc())
        )

    def clear_away(self):
        """Or the jobs that follow every change would go on beside the next kind of work."""
        if self.collection:
            delete_collection(self.db, self.collection)

    def start_collection(self):
        self.clear_away()
        self.collection = create_collection(self.db, type(self).__name__)
        self.db.commit()

    def with_themes(self):
        if self.collection is None:
            self.start_collection()
            add_themes(self.db, self.collection)


class Import(Work):
    def begin(self):
        self.start_collection()
        pages = (
            {"site": f"{theme}-{site}", "text": theme_text(theme, (site, page))}
            for theme in THEMES
            for site in range(20)
            for page in range(10)
        )
        upload = ("pages.jsonl", "\n".join(map(json.dumps, pages)))
        return self.post(IMPORT, "/sites/import", files={"files": upload})

    def outcome(self):
        site = (Site.key, Site.included, Site.page_count, Site.word_count, Site.needs_cleaning)
        pages = select(*site, Page.url, Page.digest, Page.included).join(Page)
        return sorted(self.db.execute(pages.where(Site.collection_id == self.collection.id)))


class Crawl(Import):
    def __init__(self, db, administrator, web):
        super().__init__(db, administrator)
        self.web = web

    def begin(self):
        self.start_collection()
        add_entries(self.db, self.collection, [Seed(Origin(t), f"{self.web}/{t}/") for t in THEMES])
        return self.post(CRAWL, "/sites/crawl")


class Training(Work):
    def begin(self):
        self.with_themes()
        return self.post("train", "/runs", data={"iterations": 400, "seed": 1})

    def outcome(self):
        runs = select(Run.id).filter_by(collection_id=self.collection.id).order_by(Run.id.desc())
        address = f"/c/{self.collection.slug}/runs/{self.db.scalar(runs)}"
        return [
            self.visitor.get(f"{address}/{name}.csv").text for name in ("topics", "site-topics")
        ]


class Upkeep(Work):
    """A job that the worker starts by itself, once what it made has gone."""

    def begin(self):
        self.with_themes()
        eventually(self._is_at_rest)
        before = last_job(self.db, self.collection, self.KIND).id
        for pattern in self.MADE:
            for path in self.collection.folder("cache").glob(pattern):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        return eventually(
            lambda: (job := last_job(self.db, self.collection, self.KIND)).id > before and job
        )

    def _is_at_rest(self):
        has_learnt = (learnt := state.load(self.collection, "learnt")) and all(learnt)
        return has_learnt and not active_jobs(self.db, self.collection)


class Reading(Upkeep):
    KIND, MADE = READ, ("vectors-*", "sites.sqlite", "reading.json", "read.json")

    def outcome(self):
        eventually(self._is_at_rest)
        known = suggester(self.db, self.collection)
        return [
            [(one.heading.label, round(one.score, 4)) for one in own]
            for _, own in known.of_sites(state.site_ids(self.db, self.collection))
        ]


class Indexing(Upkeep):
    KIND, MADE = INDEX, ("search-*",)

    def outcome(self):
        found = self.visitor.get(f'/c/{self.collection.slug}/search/sites.csv?q="the honey"')
        return sorted(found.text.splitlines()[1:])


class Publishing(Work):
    def begin(self):
        self.with_themes()
        return self.post(PREVIEW, "/publish", data={"title": "Themes"})

    def outcome(self):
        packed = self.visitor.get(f"/c/{self.collection.slug}/publish/zip").content
        with zipfile.ZipFile(io.BytesIO(packed)) as site:
            return {name: site.read(name) for name in site.namelist() if name.endswith(".html")}


class Backup(Work):
    def begin(self):
        for backup in kept_backups():
            backup.path.unlink()
        return self.post("backup", "/admin/backups")

    def outcome(self):
        """Every file that looks like a backup is a sound one."""
        return {_is_sound(backup.path) for backup in kept_backups()}


def _is_sound(backup):
    with zipfile.ZipFile(backup) as archive:
        return archive.testzip() is None and DATABASE in archive.namelist()


class Export:
    """Like `Migration`, this is a command, which `begin` follows until Python has loaded."""

    PROGRAM = (
        "import os, app.cataloguing.exporting, app.cli.main, app.jobs.recovery, app.schema\n"
        "print('loaded', flush=True)\n"
        "try: app.cli.main.main()\n"
        "finally: os._exit(0)"
    )

    def __init__(self, folder):
        self.file = folder / "records.mrc"

    def begin(self):
        """Over the last export, which a kill must leave whole."""
        export = ["export", "marc", "--every-site", "--out", self.file]
        return _loaded([sys.executable, "-c", self.PROGRAM, *export], os.environ)

    def outcome(self):
        return [record["001"].data for record in MARCReader(self.file.read_bytes())]


class Migration:
    """The upgrade of a copy of the installation, to a release that rebuilds two tables."""

    def __init__(self, folder):
        self.command = upgrade_command(write_release(folder / "release"))
        self.before, self.data = folder / "before.db", folder / "upgraded"
        self.environment = os.environ | {"ABOUTNESS_DATA": self.data, "ABOUTNESS_DATABASE_URL": ""}
        snapshot(self.before)

    def begin(self):
        shutil.rmtree(self.data, ignore_errors=True)
        self.data.mkdir()
        shutil.copy(self.before, self.data / DATABASE)
        return _loaded(self.command, self.environment)

    def outcome(self):
        """After the restart that finishes the upgrade."""
        _loaded(self.command, self.environment).wait()
        with closing(sqlite3.connect(self.data / DATABASE)) as upgraded:
            backups = {_is_sound(backup) for backup in self.data.glob("backups/*.zip")}
            # Line by line, since Alembic rebuilds a table's constraints in no fixed order.
            lines = "\n".join(upgraded.iterdump()).splitlines()
            return sorted(line.rstrip(", ") for line in lines), backups


def _loaded(command, environment):
    process = subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    assert process.stdout.readline() == b"loaded\n"
    return process


class _ThemedSites(BaseHTTPRequestHandler):
    def do_GET(self):
        theme = self.path.split("/")[1]
        if theme not in THEMES:
            return self.send_error(404)
        links = "".join(f'<a href="/{theme}/{page}">{page}</a> ' for page in range(6))
        body = f"<title>{theme}</title><p>{theme_text(theme, self.path)}</p><nav>{links}</nav>"
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        return self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def little_web():
    """The address, on loopback, of a site for each theme."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _ThemedSites) as server:
        server.handle_error = lambda *_: None  # a killed crawler hangs up
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
