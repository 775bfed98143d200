"""`aboutness train`, `runs`, `topics`, `stats` and `infer`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.options import AsJson, CollectionName, RunName, opened
from app.cli.output import run_with_progress, show_fields, show_rows
from app.errors import InputError
from app.runs import defaults

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from app.runs.models import Run

commands = typer.Typer()
runs = typer.Typer(
    help="List, resume, extend, update, compare and delete runs.", no_args_is_help=True
)
commands.add_typer(runs, name="runs")

Iterations = Annotated[int, typer.Option(help="Sweeps of the sampler.")]
Threshold = Annotated[
    int,
    typer.Option(
        min=1, max=100, help="The percentage of a site from which a topic counts as assigned to it."
    ),
]


@commands.command()
def train(
    preset: Annotated[
        str, typer.Option(help="recommended, hdp, initial, light or heavy.")
    ] = defaults.PRESET,
    iterations: Annotated[
        int | None,
        typer.Option(help="Exactly so many sweeps. Else until the topics settle, at most 200."),
    ] = None,
    seed: Annotated[int, typer.Option(help="One seed gives one result.")] = 0,
    threads: Annotated[int | None, typer.Option(help="One for each core if not given.")] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Change one of the preset's settings."),
    ] = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Find the collection's topics."""
    from app.runs.launching import plan_run

    settings = {"seed": seed} | dict(map(_setting, changes or []))
    with opened(collection) as (db, here):
        run, job = plan_run(db, here, preset.lower(), iterations, threads, settings)
        run_with_progress(db, job)
        _trained(db, run, as_json)


def _trained(db: "Session", run: "Run", as_json: bool) -> None:
    """Its topics are named by `aboutness topics`, or as soon as a server is there to do it."""
    from app.runs.naming.job import leave_naming
    from app.runs.store import outcome

    leave_naming(db, run)
    show_fields(outcome(run), as_json)


def _setting(typed: str) -> tuple[str, str]:
    name, equals, value = (part.strip().lower() for part in typed.partition("="))
    if not equals:
        raise InputError(f"--set {typed}: write NAME=VALUE, such as supervision=0.3.")
    return name, value


@runs.command("list")
def list_runs(collection: CollectionName = None, as_json: AsJson = False) -> None:
    """List the runs, oldest first."""
    from app.runs.store import all_runs, described

    with opened(collection) as (db, here):
        rows = [described(run) for run in reversed(all_runs(db, here))]
    columns = ["run", "preset", "state", "iteration", "topics", "origin", "out_of_date"]
    show_rows(rows, as_json, columns, "There are no runs yet. `aboutness train` makes one.")


@runs.command()
def resume(run: RunName, collection: CollectionName = None, as_json: AsJson = False) -> None:
    """Finish a run that was cancelled or killed, just as if it had never stopped."""
    from app.runs.launching import plan_resumption
    from app.runs.store import find_run

    with opened(collection) as (db, here):
        found = find_run(db, here, run)
        if not found.finished_at:
            run_with_progress(db, plan_resumption(db, found))
        _trained(db, found, as_json)


@runs.command()
def extend(
    run: RunName,
    iterations: Annotated[
        int, typer.Option(help="How many more sweeps.")
    ] = defaults.MORE_ITERATIONS,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Take a finished run further, as a new run on the same snapshot."""
    from app.runs.launching import plan_extension
    from app.runs.store import find_run

    with opened(collection) as (db, here):
        longer, job = plan_extension(db, find_run(db, here, run), iterations)
        run_with_progress(db, job)
        _trained(db, longer, as_json)


@runs.command()
def update(run: RunName, collection: CollectionName = None, as_json: AsJson = False) -> None:
    """Carry a run's topics over to today's sites, headings and edits, as a new run."""
    from app.runs.launching import plan_update
    from app.runs.store import find_run

    with opened(collection) as (db, here):
        updated, job = plan_update(db, find_run(db, here, run))
        run_with_progress(db, job)
        _trained(db, updated, as_json)


@runs.command()
def carry(run: RunName, collection: CollectionName = None, as_json: AsJson = False) -> None:
    """Carry the reviews made in other runs to the topics of this one that match."""
    from app.curation import carrying
    from app.runs.store import find_run, require_finished

    with opened(collection) as (db, here):
        found = find_run(db, here, run)
        require_finished(found)
        topics = carrying.carry(db, found, None, carrying.newest_edit(db))
        show_fields({"run": found.id, "topics": topics}, as_json)


@runs.command()
def compare(
    seeds: Annotated[int, typer.Option(help="Each seed makes four runs.")] = 1,
    iterations: Iterations = defaults.ITERATIONS,
    threshold: Threshold = defaults.PERCENT,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Train the paper's four presets, and give each run's row of its Table 1."""
    from app.runs.launching import plan_comparison
    from app.runs.views.exports import TABLE_ONE_COLUMNS, table_one_rows

    with opened(collection) as (db, here):
        compared, job = plan_comparison(db, here, seeds, iterations)
        run_with_progress(db, job)
        rows = table_one_rows(compared, threshold)
        named = [dict(zip(TABLE_ONE_COLUMNS, row, strict=True)) for row in rows]
    show_rows(named, as_json, TABLE_ONE_COLUMNS, "")


@runs.command()
def delete(
    run: RunName,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Delete a run, with its files. Its edits stay while another run shares its topics."""
    from app.runs.store import delete_run, find_run

    with opened(collection) as (db, here):
        found = find_run(db, here, run)
        number = found.id
        if not yes:
            typer.confirm(f"Delete run {number} for good?", abort=True, err=True)
        delete_run(db, found)
    show_fields({"deleted": number}, as_json)


@commands.command()
def topics(run: RunName, collection: CollectionName = None, as_json: AsJson = False) -> None:
    """List a run's topics, the largest first, with the headings on offer for each."""
    from app.runs.naming.job import name_now
    from app.runs.store import find_run
    from app.runs.topics import described_topics

    with opened(collection) as (db, here):
        found = find_run(db, here, run)
        if problem := name_now(db, found, lambda job: run_with_progress(db, job)).problem:
            typer.echo(f"Headings are offered by their words alone. {problem}", err=True)
        rows = described_topics(db, found)
    _show_topics(rows, as_json, "")


def _show_topics(rows: list[dict[str, Any]], as_json: bool, empty: str) -> None:
    if not as_json:
        rows = [row | {"words": [entry["word"] for entry in row["words"][:8]]} for row in rows]
    show_rows(rows, as_json, ["topic", "share", "heading", "words"], empty)


@commands.command()
def stats(
    run: RunName,
    threshold: Threshold = defaults.PERCENT,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Give a run's row of the paper's Table 1."""
    from app.runs.comparing.table_one import statistics_of
    from app.runs.store import find_run

    with opened(collection) as (db, here):
        show_fields(statistics_of(find_run(db, here, run), threshold), as_json)


@commands.command()
def infer(
    run: RunName,
    path: Annotated[Path, typer.Argument(help="A text file.")],
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Find a run's topics in a new text."""
    from app.files.sources import Source
    from app.files.text import read_lines
    from app.runs.store import find_run
    from app.runs.topics import topics_of_text

    text = "".join(read_lines(Source.at(path)))
    with opened(collection) as (db, here):
        rows = topics_of_text(db, find_run(db, here, run), text)
    _show_topics(rows, as_json, "The run knows none of this text's words.")
