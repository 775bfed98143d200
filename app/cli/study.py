"""`aboutness study`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import AsJson, CollectionName, Encoding, opened
from app.cli.output import run_with_progress, show_json, show_report, show_rows
from app.runs import defaults

commands = typer.Typer()
study = typer.Typer(help="Make and score user studies.", no_args_is_help=True)
commands.add_typer(study, name="study")

StudyName = Annotated[str, typer.Argument(metavar="STUDY", help="A study's number, or `latest`.")]


@study.command()
def create(
    group: Annotated[list[str], typer.Option(metavar="NAME=SIZE", help="Such as librarian=3.")],
    task: Annotated[
        str, typer.Option(help="coverage, word-intrusion, topic-intrusion or headings.")
    ] = "coverage",
    run: Annotated[
        list[str] | None, typer.Option(help="A run's number or `latest`, for each condition.")
    ] = None,
    source: Annotated[
        list[str] | None,
        typer.Option(help="Of headings: suggestions or accepted. By default both."),
    ] = None,
    file: Annotated[
        list[Path] | None, typer.Option(help="Another system's headings, as one more source.")
    ] = None,
    headings: Annotated[int, typer.Option(help="The most from one source for a site.")] = 5,
    sites: Annotated[int | None, typer.Option(help="Sites in each condition: 15.")] = None,
    topics: Annotated[
        int | None, typer.Option(help="Topics in each condition: 16, or 30 for word-intrusion.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Repeats the draw and the shuffles.")] = None,
    threshold: Annotated[
        float, typer.Option(help="The percentage at which a topic is assigned.")
    ] = defaults.PERCENT,
    title: Annotated[str | None, typer.Option(help="Participants see it.")] = None,
    fixed_order: Annotated[
        bool, typer.Option("--fixed-order", help="Give everyone the runs in the order named.")
    ] = False,
    separate_sites: Annotated[
        bool, typer.Option("--separate-sites", help="Draw each condition's sites on their own.")
    ] = False,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Make a study, open all its sittings, and print the participants' private links."""
    from app.cataloguing.upkeep import preparation
    from app.errors import InputError
    from app.files.sources import Source
    from app.settings import settings
    from app.study.design.creating import create_study
    from app.study.design.plan import Plan, read_group
    from app.study.store import described, open_study
    from app.study.tasks.headings.sources import SUGGESTIONS
    from app.study.tasks.registry import find_task

    wording = find_task(task).wording
    if (source or file) and find_task(task).arm != "source":
        raise InputError("--source and --file go with --task headings.")
    plan = Plan(
        task=task,
        runs=run or [],
        sources=source or None,
        files=[Source.at(path) for path in file or []],
        headings=headings,
        groups=[read_group(*each.partition("=")[::2]) for each in group],
        sites=sites,
        topics=topics,
        seed=seed,
        threshold=threshold / 100,
        counterbalanced=not fixed_order,
        same_sites=not separate_sites,
        wording=wording if title is None else replace(wording, title=title),
    )
    with opened(collection) as (db, here):
        if find_task(task).arm == "source" and SUGGESTIONS in (source or [SUGGESTIONS]):
            for note in run_with_progress(db, preparation(db, here, None))["notes"]:
                print(note, file=sys.stderr)
        made = create_study(db, here, plan)
        open_study(made)
        # A script knows its server's port, and this command does not.
        design = described(db, made, "" if as_json else settings().address)
    if as_json:
        return show_json(design)
    print(f"Study {made.id} is open. Its seed is {made.seed}.")
    if notes := [{"note": note} for each in made.sources for note in each["notes"]]:
        show_rows(notes, False, ["note"], "")
    return show_rows(design["participants"], False, ["participant", "group", "link"], "")


@study.command("list")
def list_studies(collection: CollectionName = None, as_json: AsJson = False) -> None:
    """List the studies."""
    from app.study.store import summaries

    with opened(collection) as (db, here):
        rows = summaries(db, here)
    columns = ["study", "title", "task", "state", "runs", "participants", "answers"]
    show_rows(rows, as_json, columns, "There are no studies yet.")


@study.command("import")
def import_paper(
    name: StudyName,
    path: Annotated[Path, typer.Argument(help="A table of answers.")],
    override: Annotated[
        bool, typer.Option("--replace", help="Also replace answers given in the browser.")
    ] = False,
    encoding: Encoding = None,
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Import answers that were taken on paper."""
    from app.jobs.queue import add_job
    from app.jobs.uploads import named_paths
    from app.study.jobs import IMPORT
    from app.study.store import find_study

    with opened(collection) as (db, here):
        arguments = {"study": str(find_study(db, here, name).id), "replace": override}
        job = add_job(db, here, IMPORT, "Import answers", named_paths([path], encoding) | arguments)
        show_report(run_with_progress(db, job), as_json)


@study.command("results")
def show_results(
    name: StudyName, collection: CollectionName = None, as_json: AsJson = False
) -> None:
    """Score a study's answers."""
    from app.study.results.report import results
    from app.study.store import find_study
    from app.study.tasks.registry import find_task

    with opened(collection) as (db, here):
        found = results(db, find_study(db, here, name))
    if as_json:
        return show_json(found)
    task = find_task(found["task"])
    columns = ["group", task.arm, *task.measures]
    rows = [
        {name: "not enough data" if row[name] is None else row[name] for name in columns}
        for row in found["rows"]
    ]
    show_rows(rows, False, columns, "")
    return print("", *found["findings"]["shown"], *found["findings"]["cautions"], sep="\n")
