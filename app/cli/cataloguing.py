"""`aboutness subjects` and `aboutness suggest`."""

from typing import Annotated, Any

import typer

from app.cli.options import COMMAND_AUTHOR, AsJson, CollectionName, Encoding, Paths, RunName, opened
from app.cli.output import run_with_progress, show_report, show_rows

commands = typer.Typer()
subjects = typer.Typer(help="Import the headings that sites already have.", no_args_is_help=True)
commands.add_typer(subjects, name="subjects")


@subjects.command("import")
def import_subjects(
    paths: Paths,
    add_headings: Annotated[
        bool, typer.Option("--add-headings", help="Add headings that the collection lacks.")
    ] = False,
    overrule: Annotated[
        bool, typer.Option("--overrule", help="Let the files overrule decisions made by hand.")
    ] = False,
    encoding: Encoding = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Import decisions from MARC, or from a table with the columns site and heading."""
    from app.cataloguing.jobs import IMPORT, import_arguments
    from app.jobs.queue import add_job
    from app.jobs.uploads import named_paths

    arguments = named_paths(paths, encoding)
    arguments |= import_arguments(COMMAND_AUTHOR, add_headings, overrule)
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
