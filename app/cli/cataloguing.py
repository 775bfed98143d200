"""`aboutness subjects` and `aboutness suggest`."""

import sys
from typing import Annotated, Any, Literal

import typer

from app.cli.options import COMMAND_AUTHOR, AsJson, CollectionName, Encoding, Paths, opened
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
    run: Annotated[
        str, typer.Argument(metavar="[RUN]", help="Not needed. It must have finished.")
    ] = "",
    scope: Annotated[
        Literal["collection", "all"] | None,
        typer.Option("--from", help="By default the collection's list, or all if it has none."),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="Headings for each site.")] = 10,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Suggest headings for every site, best first."""
    from app.cataloguing.suggesting import described_sites
    from app.cataloguing.upkeep import preparation
    from app.runs.store import find_run, require_finished
    from app.suggest.scope import Scope, default_scope

    with opened(collection) as (db, here):
        if run:
            require_finished(find_run(db, here, run))
        chosen = Scope(scope or default_scope(db, here))
        for note in run_with_progress(db, preparation(db, here, chosen))["notes"]:
            print(note, file=sys.stderr)
        sites = described_sites(db, here, chosen, limit)
    rows = sites if as_json else [one for site in sites for one in _lines(site)]
    show_rows(rows, as_json, ["site", "label", "score", "note"], "There are no sites.")


def _lines(site: dict[str, Any]) -> list[dict[str, Any]]:
    notes = (
        "accepted" if one["accepted"] else "" if one["in_collection"] else "new"
        for one in site["headings"]
    )
    lines = [one | {"note": note} for one, note in zip(site["headings"], notes, strict=True)]
    nothing = {"label": "", "score": None, "note": "too little evidence"}
    return [line | {"site": site["site"]} for line in lines or [nothing]]
