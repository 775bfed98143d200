"""The public site as a folder, as a ZIP, and as the preview that the browser's download repeats."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.cataloguing.decisions import revision
from app.collections.memoization import remembered
from app.collections.models import Collection
from app.errors import ConflictError, InputError, NotFoundError
from app.files.storing import replacing, version_of
from app.jobs.progress import Progress
from app.metadata.defaults import defaults_of
from app.metadata.models import Edit
from app.publishing.choices import Choices, choices_of, may_be_shown, withheld_ids
from app.publishing.edition import Edition
from app.publishing.parts import Entry
from app.publishing.writing import write_site
from app.runs.review.notes import topic_notes
from app.runs.store import current_run
from app.sites.models import Page, Site
from app.sites.texts import texts_of

OWN_FOLDERS = ("assets", "browse", "pagefind", "sites", "subjects", "topics")
SIGNATURE = b'<meta name="generator" content="Aboutness">'


def publish(
    db: Session, collection: Collection, choices: Choices, target: Path, progress: Progress
) -> dict[str, Any]:
    """To a ZIP if the name ends so. In a folder it takes the place of an earlier publication."""
    is_zip = target.suffix.lower() == ".zip"
    try:
        if not is_zip:
            _check_is_ours(target)
        with _draft(db, collection, choices, progress) as (draft, counts):
            if is_zip:
                _pack(draft, target)
            else:
                for name in OWN_FOLDERS:  # or a site that is now withheld would keep its page
                    if (target / name).exists():
                        shutil.rmtree(target / name)
                shutil.copytree(draft, target, dirs_exist_ok=True)
    except OSError as error:
        raise InputError(f"{target}: it cannot be written ({error.strerror or error}).") from error
    return {"folder": str(target)} | counts


def _check_is_ours(folder: Path) -> None:
    """Hidden files, such as a `.git`, may be there already."""
    home = folder / "index.html"
    is_ours = home.is_file() and SIGNATURE in home.read_bytes()
    if (
        folder.exists()
        and not is_ours
        and any(not one.name.startswith(".") for one in folder.iterdir())
    ):
        raise InputError(f"{folder} holds other files. Name a new or empty folder.")


@contextmanager
def _draft(
    db: Session, collection: Collection, choices: Choices, progress: Progress
) -> Iterator[tuple[Path, dict[str, int]]]:
    progress.update("Gathering what is to be shown")
    edition = Edition.of(db, collection, choices)
    with TemporaryDirectory(prefix="aboutness-") as scratch:
        folder = Path(scratch, "site")  # which, unlike the scratch folder, others may read
        folder.mkdir()
        write_site(edition, partial(_texts, db, collection, choices.text), folder, progress)
        yield folder, {"sites": len(edition.entries), "headings": len(edition.subjects)}


def _texts(db: Session, collection: Collection, how: str, entry: Entry) -> list[tuple[str, str]]:
    """Whole texts are read one site at a time, since all of them may not fit in memory."""
    if how != "full":
        return [("", entry.opening)] if entry.opening else []
    kept = select(Page.title, Page.digest).filter_by(site_id=entry.id, included=True)
    pages = db.execute(kept.order_by(Page.id)).all()
    texts = texts_of(db, collection, (page.digest for page in pages))
    return [(page.title, text) for page, text in zip(pages, texts, strict=True)]


def _pack(folder: Path, target: Path, comment: str = "") -> None:
    with replacing(target) as stream, ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        archive.comment = comment.encode()
        for file in sorted(one for one in folder.rglob("*") if one.is_file()):
            archive.write(file, file.relative_to(folder))


@dataclass(frozen=True)
class Preview:
    file: Path
    made_at: datetime
    sites: int
    headings: int
    is_as_chosen: bool  # it has the sites and the choices of today
    is_current: bool  # and its records are today's


def make_preview(db: Session, collection: Collection, progress: Progress) -> dict[str, int]:
    basis, choices = _basis(db, collection), choices_of(db, collection)
    with _draft(db, collection, choices, progress) as (draft, counts):
        _pack(draft, _file(collection), json.dumps(counts | {"basis": basis}))
    return counts


def preview_of(db: Session, collection: Collection) -> Preview | None:
    if (archive := _archive(collection)) is None:
        return None
    about, file = json.loads(archive.comment), _file(collection)
    same = [
        then == today for then, today in zip(about["basis"], _basis(db, collection), strict=True)
    ]
    made_at = datetime.fromtimestamp(file.stat().st_mtime, UTC).replace(tzinfo=None)
    return Preview(file, made_at, about["sites"], about["headings"], same[0], all(same))


def previewed_zip(db: Session, collection: Collection) -> Path:
    """Exactly what she has been able to look at, unless it shows what she has since taken off."""
    if (preview := preview_of(db, collection)) is None:
        raise NotFoundError("There is no public site yet. Make a preview first.")
    if not preview.is_as_chosen:
        raise ConflictError("What is to be shown has changed since the preview. Make it again.")
    return preview.file


def previewed_file(collection: Collection, name: str) -> bytes:
    archive = _archive(collection)
    if archive is None or name not in archive.NameToInfo:
        raise NotFoundError("The preview of the public site has no such page.")
    return archive.read(name)


def _basis(db: Session, collection: Collection) -> list[str]:
    """A digest of what is chosen, and one of what the pages are made from."""
    shown = select(Site.id, Site.title, Site.description).where(may_be_shown(collection))
    sites = db.execute(shown.order_by(Site.id)).all()
    chosen = choices_of(db, collection), withheld_ids(db, collection), [one.id for one in sites]
    edited = select(func.max(Edit.edited_at)).join(Site).filter_by(collection_id=collection.id)
    run = current_run(db, collection)
    records = (
        (collection.name, collection.sites_revision, collection.headings_revision),
        (sites, revision(db, collection), db.scalar(edited), defaults_of(db, collection)),
        run and (run.id, topic_notes(db, run)),
    )
    return [hashlib.sha256(repr(part).encode()).hexdigest()[:16] for part in (chosen, records)]


def _file(collection: Collection) -> Path:
    return collection.folder("cache") / "public-site.zip"


def _archive(collection: Collection) -> ZipFile | None:
    try:
        # Its directory lists thousands of files, and a page asks for several.
        file = _file(collection)
        return remembered(collection, "publication", version_of(file), lambda: ZipFile(file))
    except (FileNotFoundError, BadZipFile):
        return None
