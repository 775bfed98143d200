"""`aboutness pairs`."""

from typing import Annotated

import typer

from app.cli.options import AsJson, CollectionName, opened
from app.cli.output import show_rows

commands = typer.Typer()
pairs = typer.Typer(help="Weighted word–label pairs.", no_args_is_help=True)
commands.add_typer(pairs, name="pairs")


@pairs.command("list")
def list_pairs(
    word: Annotated[str | None, typer.Option(help="Only this word, in any spelling.")] = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """List the labelled words of the vocabulary, with their weights."""
    from app.corpus.current import current_corpus
    from app.pairs.curated import listed_pairs

    with opened(collection) as (db, here):
        rows = list(listed_pairs(db, here, current_corpus(db, here), word))
    show_rows(rows, as_json, ["word", "heading", "weight"], "No word of the sites has a heading.")
