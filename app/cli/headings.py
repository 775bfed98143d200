"""`aboutness headings` and `aboutness authority`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import (
    COMMAND_AUTHOR,
    AsJson,
    CollectionName,
    Encoding,
    Paths,
    database,
    opened,
    reading_as,
)
from app.cli.output import run_with_progress, show_fields, show_report, show_rows

commands = typer.Typer()
headings = typer.Typer(
    help="Propose, import, match and merge subject headings.", no_args_is_help=True
)
authority = typer.Typer(help="Load and search the authority file.", no_args_is_help=True)
commands.add_typer(headings, name="headings")
commands.add_typer(authority, name="authority")

Column = Annotated[str | None, typer.Option(help="The column of a table that has the headings.")]
Language = Annotated[
    str | None, typer.Option(help="The language of the labels, where a vocabulary has several.")
]


@headings.command("import")
def import_headings(
    paths: Paths,
    column: Column = None,
    language: Language = None,
    encoding: Encoding = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Import authority records, spreadsheets or lists of headings."""
    from app.headings.jobs import IMPORT
    from app.jobs.queue import add_job
    from app.jobs.uploads import named_paths

    options = {"column": column, "language": language, "author": COMMAND_AUTHOR}
    arguments = named_paths(paths, encoding) | options
    with opened(collection, create=True) as (db, here):
        job = add_job(db, here, IMPORT, "Import headings", arguments, "/headings")
        show_report(run_with_progress(db, job), as_json)


@headings.command("parse")
def parse_headings(
    path: Annotated[Path, typer.Argument(help="A text file with one subject string on each line.")],
    as_json: AsJson = False,
) -> None:
    """Give each subject string its MARC tag and subfields, and say whether it is established."""
    from app.files.sources import sources_in
    from app.subjects.checking import described_lines

    rows = [row for source in sources_in([path]) for row in described_lines(source)]
    show_rows(rows, as_json, ["established", "field"], "The file has no subject strings.")


@headings.command("list")
def list_headings(collection: CollectionName = None, as_json: AsJson = False) -> None:
    """List the collection's headings."""
    from app.headings.store import all_headings, described

    with opened(collection) as (db, here):
        rows = [described(heading) for heading in all_headings(db, here)]
    empty = "There are no headings yet. Add some with `aboutness headings import`."
    show_rows(rows, as_json, ["label", "kind", "uri"], empty)


@headings.command("match")
def match(
    paths: Paths,
    column: Column = None,
    encoding: Encoding = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Show how a list of heading strings matches the records, and change nothing."""
    from app.headings.importing import try_matching

    with opened(collection) as (db, here), reading_as(encoding):
        rows = try_matching(db, here, paths, column)
    show_rows(rows, as_json, ["text", "verdict", "fit", "label"], "")


@headings.command("add")
def add(
    heading: Annotated[str, typer.Argument(help="A label, a URI or an LC control number.")],
    narrower: Annotated[bool, typer.Option("--narrower", help="Add its narrower terms.")] = False,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Add one heading, with its record if the authority file has it."""
    from app.headings.adding import add_from_authority, picked_heading
    from app.headings.store import count_headings

    with opened(collection, create=True) as (db, here):
        before = count_headings(db, here)
        picked = picked_heading(db, here, label=heading, author=COMMAND_AUTHOR)
        if narrower:
            add_from_authority(
                db, here, picked.uri or picked.label, narrower=True, author=COMMAND_AUTHOR
            )
        added = count_headings(db, here) - before
    show_report({"added": added, "updated": 0, "skipped": []}, as_json)


@headings.command("propose")
def propose(
    limit: Annotated[int, typer.Option(min=1, max=10_000, help="How many to propose.")] = 100,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Propose headings from LCSH for what the list does not cover, and change nothing."""
    from app.heading_list.jobs import add_proposing_job
    from app.heading_list.proposals.selection import proposals
    from app.heading_list.proposals.tally import latest_tally

    with opened(collection) as (db, here):
        run_with_progress(db, add_proposing_job(db, here, whole=True))
        tally = latest_tally(here)
        rows = [one.described() for one in proposals(db, here, tally, limit)] if tally else []
    if tally and tally.problem:
        typer.echo(f"These come from the sites’ words alone. {tally.problem}", err=True)
    show_rows(rows, as_json, ["label", "sites", "uri"], "There is nothing more to propose.")


@headings.command("merge")
def merge(
    keep: Annotated[str, typer.Argument(help="The label or URI of the heading that stays.")],
    other: Annotated[str, typer.Argument(help="That of the heading that goes into it.")],
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Merge two headings, with their wording, pairs, decisions and topics."""
    from app.heading_list.merging import merge_headings
    from app.headings.store import heading_named

    with opened(collection) as (db, here):
        kept = heading_named(db, here, keep)
        merge_headings(db, here, kept, heading_named(db, here, other), COMMAND_AUTHOR)
    show_fields({"kept": kept.label}, as_json)


@authority.command("load")
def load(
    paths: Paths, language: Language = None, encoding: Encoding = None, as_json: AsJson = False
) -> None:
    """Load a whole vocabulary, such as LC's bulk file of LCSH, for all collections."""
    from app.headings.jobs import LOAD_AUTHORITY
    from app.jobs.queue import add_job
    from app.jobs.uploads import named_paths

    arguments = named_paths(paths, encoding) | {"language": language}
    with database() as db:
        job = add_job(db, None, LOAD_AUTHORITY, "Load the authority file", arguments)
        show_report(run_with_progress(db, job), as_json)


@authority.command("search")
def search(text: str, as_json: AsJson = False) -> None:
    """Search LCSH and the loaded vocabularies by label, variant or URI."""
    from app.headings.search import search_authority

    fields = ("label", "uri", "variant", "note", "deprecated", "subdivision")
    rows = [{name: getattr(hit, name) for name in fields} for hit in search_authority(text)]
    show_rows(rows, as_json, ["label", "variant", "uri"], "Nothing was found.")
