"""`aboutness sites search`."""

from typing import Annotated, Any, Literal

import typer

from app.cli.options import AsJson, CollectionName, opened
from app.cli.output import show_rows, shown_progress


def _filter(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=f"{help} Repeat it for any of several.")


def search(
    text: Annotated[str, typer.Argument(metavar="[TEXT]", help="Quote a phrase.")] = "",
    limit: Annotated[int, typer.Option(min=1, help="The most sites to list.")] = 20,
    by: Annotated[Literal["both", "words", "meaning"], typer.Option(help="How to find.")] = "both",
    like: Annotated[str | None, typer.Option(metavar="SITE", help="Sites like this one.")] = None,
    heading: Annotated[list[str] | None, _filter("HEADING", "An accepted heading.")] = None,
    topic: Annotated[list[str] | None, _filter("NUMBER", "A current topic.")] = None,
    place: Annotated[list[str] | None, _filter("PLACE", "An accepted place.")] = None,
    named: Annotated[list[str] | None, _filter("PLACE", "The place most named.")] = None,
    language: Annotated[list[str] | None, _filter("CODE", "A language.")] = None,
    year: Annotated[list[str] | None, _filter("YEARS", "As 2019 or 2015-2020.")] = None,
    state: Annotated[list[str] | None, _filter("STATE", "Of cataloguing, as waiting.")] = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Search the sites' full text, by words and by meaning."""
    from app.batching import batches
    from app.headings.store import heading_named
    from app.search.index import update_index
    from app.search.places import find_places
    from app.search.semantic import prepare_meanings
    from app.search.service import Asked, By, Search, wants_meaning
    from app.sites.listing import find_site

    with opened(collection) as (db, here):
        ids = [str(heading_named(db, here, name).id) for name in heading or ()]
        given = {"heading": ids, "topic": topic, "place": place, "named": named}
        given |= {"language": language, "year": year, "state": state}
        filters = {name: values for name, values in given.items() if values}
        asked = Asked(text, find_site(db, here, like).id if like else None, By(by), filters)
        with shown_progress("Searching") as progress:
            if wants_meaning(asked):
                prepare_meanings(db, here, progress)
            if named:
                find_places(db, here, progress)
            update_index(db, here, progress)
        found = Search(db, here, asked)
        if found.lacks_meaning:
            typer.echo("The sentence model cannot be had, so only words were sought.", err=True)
        best = batches(list(found.scores)[:limit], 500)
        rows = [hit.described() for batch in best for hit in found.hits(batch)]
    show_rows(rows, as_json, ["site", "score", "found_by", "passage"], "No site matches.")
