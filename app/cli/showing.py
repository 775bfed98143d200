"""`aboutness coverage` and `aboutness publish`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from app.cli.options import AsJson, CollectionName, opened
from app.cli.output import save, show_fields, show_json, show_rows, shown_progress

commands = typer.Typer()

HEADINGS_SHOWN = 20


@commands.command()
def coverage(
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the report, as one HTML file.")
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Use only what has been worked out already.")
    ] = False,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Say what the collection covers, how that has changed, and where it is thin."""
    from app.coverage.overview import Coverage, prepare
    from app.coverage.summary import summary

    with opened(collection) as (db, here):
        if not quick:
            with shown_progress("Read the sites") as progress:
                prepare(db, here, progress)
        found = Coverage.of(db, here)
        if out:
            from app.http.reports import report

            save(out, report(here, found).encode())
    if as_json:
        return show_json(found.described())
    show_fields({"summary": summary(found)}, False)
    headings = found.described()["headings"][:HEADINGS_SHOWN]
    return show_rows(headings, False, ["label", "sites", "suggested"], "No site has a heading yet.")


@commands.command()
def publish(
    folder: Annotated[
        Path, typer.Argument(help="A new folder, an earlier publication, or a .zip.")
    ],
    title: Annotated[str | None, typer.Option(help="By default the collection's name.")] = None,
    sites: Annotated[Literal["all", "catalogued"] | None, typer.Option()] = None,
    topics: Annotated[Literal["all", "reviewed", "none"] | None, typer.Option()] = None,
    text: Annotated[
        Literal["none", "opening", "full"] | None,
        typer.Option(help="How much of each site's text."),
    ] = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Write a static site for researchers, as chosen in the browser. Options hold for this once."""
    from app.publishing import publishing
    from app.publishing.choices import choices_of

    given = {"title": title, "sites": sites, "topics": topics, "text": text}
    with opened(collection) as (db, here), shown_progress("Publish") as progress:
        choices = choices_of(db, here, {name: value for name, value in given.items() if value})
        done = publishing.publish(db, here, choices, folder, progress)
    show_fields(done, as_json)
