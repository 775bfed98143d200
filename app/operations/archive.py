"""A backup's format: a ZIP of a manifest, a SQLite database, and the data folder's own files."""

import json
import os
import shutil
import zipfile
import zlib
from pathlib import Path

from app import __version__
from app.db import now
from app.errors import InputError, UnavailableError
from app.files.storing import replacing
from app.jobs.progress import Progress

FORMAT = 1
MANIFEST = "aboutness-backup.json"
DATABASE = "aboutness.db"
# Everything else in the data folder is a cache, a queue, or another backup.
KEPT = ("collections", "authority", "secret.key")


def pack(folder: Path, target: Path, progress: Progress) -> None:
    sizes = {path: path.stat().st_size for path in sorted(folder.rglob("*")) if path.is_file()}
    done, total = 0, sum(sizes.values())
    manifest = {"format": FORMAT, "release": __version__, "made_at": f"{now():%FT%TZ}"}
    with (
        replacing(target) as stream,
        zipfile.ZipFile(
            stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive,
    ):
        os.fchmod(stream.fileno(), 0o600)
        archive.writestr(MANIFEST, json.dumps(manifest))
        for path, size in sizes.items():
            progress.update("Packing the backup", done, total)
            archive.write(path, path.relative_to(folder))
            done += size


def unpack(source: Path, folder: Path) -> None:
    """Every file's checksum is tested on the way."""
    try:
        with zipfile.ZipFile(source) as archive:
            if json.loads(archive.read(MANIFEST))["format"] > FORMAT:
                raise UnavailableError(f"{source} was written by a newer release of Aboutness.")
            archive.getinfo(DATABASE)
            _check_room(sum(member.file_size for member in archive.infolist()), folder)
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{source} is not a backup of Aboutness, or it is damaged.") from error


def _check_room(needed: int, folder: Path) -> None:
    if needed > shutil.disk_usage(folder).free:
        raise UnavailableError(f"The disk lacks the {needed / 1e6:,.0f} MB that this backup needs.")
