"""`aboutness subjects`, `aboutness suggest` and `aboutness export`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from app.cli.options import COMMAND_AUTHOR, AsJson, CollectionName, Encoding, Paths, RunName, opened
from app.cli.output import run_with_progress, save, show_fields, show_report, show_rows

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
    encoding: Encoding = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Import decisions from MARC, or from a table with the columns site and heading."""
    from app.cataloguing.jobs import IMPORT, import_arguments
    from app.jobs.queue import add_job
    from app.jobs.uploads import named_paths

    arguments = named_paths(paths, encoding) | import_arguments(COMMAND_AUTHOR, add_headings)
    with opened(collection) as (db, here):
        job = add_job(db, here, IMPORT, "Import subjects", arguments, "/catalogue")
        show_report(run_with_progress(db, job), as_json)


@commands.command()
def suggest(
    run: RunName = "latest",
    limit: Annotated[int, typer.Option(min=1, help="Headings for each site.")] = 10,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Suggest headings for every site of a run, best first."""
    from app.cataloguing.learner import current_suggestions
    from app.cataloguing.suggestions import described_suggestions
    from app.runs.store import find_run

    with opened(collection) as (db, here):
        suggestions = current_suggestions(db, find_run(db, here, run))
        sites = described_suggestions(db, here, suggestions, limit)
    rows = sites if as_json else [one for site in sites for one in _lines(site)]
    show_rows(rows, as_json, ["site", "label", "score", "note"], "The run's sites have all gone.")


def _lines(site: dict[str, Any]) -> list[dict[str, Any]]:
    doubt = "too little evidence" if site["too_little_evidence"] else ""
    return [
        heading | {"site": site["site"], "note": "accepted" if heading["accepted"] else doubt}
        for heading in site["headings"]
    ]


@exports.command("marc")
def export_marc(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Ends in .mrc, .xml, .mrk or .csv.")],
    every_site: Annotated[
        bool, typer.Option("--every-site", help="Include sites that have no heading.")
    ] = False,
    unchecked: Annotated[
        int, typer.Option(min=0, max=10, help="Add so many suggestions to each unreviewed site.")
    ] = 0,
    since: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="Only sites decided on from this day (UTC)."),
    ] = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Write the accepted headings as MARC 21, or as CSV with Dublin Core columns."""
    from app.cataloguing.exporting import export, form_for

    form, day = form_for(out), since.date() if since else None
    with opened(collection) as (db, here):
        made = export(db, here, form, every_site=every_site, unchecked=unchecked, since=day)
    save(out, made.content)
    show_fields({"file": str(out), "records": made.records, "subjects": made.subjects}, as_json)


@exports.command("decisions")
def export_decisions(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The CSV file to write.")],
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Write every decision, rejections too, as CSV that `subjects import` reads."""
    from app.cataloguing.exporting import decisions_table

    with opened(collection) as (db, here):
        save(out, decisions_table(db, here))
    show_fields({"file": str(out)}, as_json)
