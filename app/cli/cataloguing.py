"""`aboutness subjects`, `aboutness suggest` and `aboutness export`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import COMMAND_AUTHOR, AsJson, CollectionName, Paths, opened
from app.cli.output import run_with_progress, show_fields, show_report
from app.errors import InputError

commands = typer.Typer()
subjects = typer.Typer(help="Import the headings that sites already have.", no_args_is_help=True)
exports = typer.Typer(help="Write catalogue records.", no_args_is_help=True)
commands.add_typer(subjects, name="subjects")
commands.add_typer(exports, name="export")


@subjects.command("import")
def import_subjects(
    paths: Paths,
    add_headings: Annotated[
        bool, typer.Option("--add-headings", help="Add headings that the collection lacks.")
    ] = False,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Import decisions from MARC, or from a table with the columns site and heading."""
    from app.cataloguing.jobs import IMPORT
    from app.jobs.queue import add_job
    from app.jobs.uploads import named_paths

    arguments = named_paths(paths) | {"author": COMMAND_AUTHOR, "add_headings": add_headings}
    with opened(collection) as (db, here):
        job = add_job(db, here, IMPORT, "Import subjects", arguments, "/catalogue")
        show_report(run_with_progress(db, job), as_json)


@exports.command("marc")
def export_marc(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Ends in .mrc, .xml, .mrk or .csv.")],
    every_site: Annotated[
        bool, typer.Option("--every-site", help="Include sites that have no heading.")
    ] = False,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Write the accepted headings as MARC 21, or as CSV with Dublin Core columns."""
    from app.cataloguing.exporting import export, form_for

    form = form_for(out)
    with opened(collection) as (db, here):
        made = export(db, here, form, every_site=every_site)
    _write(out, made.content)
    show_fields({"file": str(out), "records": made.records, "subjects": made.subjects}, as_json)


def _write(path: Path, content: bytes) -> None:
    from app.files.storing import replacing

    try:
        with replacing(path) as stream:
            stream.write(content)
    except OSError as error:
        raise InputError(f"{path}: it cannot be written ({error.strerror}).") from error
