"""`aboutness collections`."""

from typing import Annotated

import typer

from app.cli.options import AsJson, database
from app.cli.output import show_fields, show_rows

commands = typer.Typer()
collections = typer.Typer(help="List and make collections.", no_args_is_help=True)
commands.add_typer(collections, name="collections")


@collections.command("list")
def list_collections(as_json: AsJson = False) -> None:
    """List the collections."""
    from app.collections.store import all_collections, described

    with database() as db:
        rows = [described(collection) for collection in all_collections(db)]
    show_rows(rows, as_json, ["collection", "name", "language"], "There are no collections yet.")


@collections.command("create")
def create(
    name: str,
    language: Annotated[str, typer.Option(help="A two-letter code.")] = "en",
    as_json: AsJson = False,
) -> None:
    """Make an empty collection."""
    from app.collections.store import create_collection, described

    with database() as db:
        made = described(create_collection(db, name, language=language))
    show_fields(made, as_json)
