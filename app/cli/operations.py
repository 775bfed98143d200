"""The operator's commands."""

import os
from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import AsJson, database
from app.cli.output import show_fields, shown_progress
from app.cli.users import users

commands = typer.Typer()
commands.add_typer(users, name="users")

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=1, max=65535)]
BackupFile = Annotated[Path, typer.Argument(metavar="FILE")]


@commands.command()
def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    worker: Annotated[bool, typer.Option(help="Start a worker, or leave jobs to others.")] = True,
    processes: Annotated[
        int, typer.Option(min=1, max=64, help="That serve pages: one for each hundred people.")
    ] = 1,
    listener: Annotated[int | None, typer.Option(hidden=True)] = None,
) -> None:
    """Serve the pages and the API, with one worker."""
    from app import server

    if listener is None:
        server.serve(host, port, with_worker=worker, processes=processes)
    else:
        server.serve_beside(listener)


@commands.command()
def worker(
    threads: Annotated[
        int | None, typer.Option(min=1, help="The cores that a job may use; all if not given.")
    ] = None,
    until_input_ends: Annotated[bool, typer.Option(hidden=True)] = False,
) -> None:
    """Do queued jobs until stopped."""
    if threads:
        os.environ["LOKY_MAX_CPU_COUNT"] = str(threads)  # which `batching.usable_cores` obeys
    from app.operations.upgrading import bring_up_to_date
    from app.worker import work_forever

    bring_up_to_date()
    work_forever(until_input_ends=until_input_ends)


@commands.command()
def prepare(
    multilingual: Annotated[
        bool, typer.Option("--multilingual", help="Also the model for other languages.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Fetch the language model and read LCSH now, and not when they are first needed."""
    from app.embeddings.encoder import encoder
    from app.headings.authority.lcsh import built_in_lcsh
    from app.settings import cache_folder
    from app.suggest.scope import LCSH
    from app.suggest.unlisted import vocabulary
    from app.vocabulary.alignment import aligned_encoder

    with shown_progress("Prepare the language model and LCSH") as progress:
        built_in_lcsh().with_key("")  # its keys are made at the first search
        vocabulary(LCSH, encoder(progress), "en").prepare(progress)
        if multilingual:
            aligned_encoder(progress)
    show_fields({"cache": str(cache_folder())}, as_json)


@commands.command()
def backup(
    file: BackupFile,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite FILE.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write everything to one file. The server may be running."""
    from app.collections.store import all_collections
    from app.jobs.progress import Progress
    from app.operations.backing_up import back_up

    with database() as db:
        collections = [each.name for each in all_collections(db)]
    back_up(file, Progress(), replace=replace)
    made = {"backup": str(file), "bytes": file.stat().st_size, "collections": collections}
    show_fields(made, as_json)


@commands.command()
def restore(
    file: BackupFile,
    replace: Annotated[
        bool, typer.Option("--replace", help="Move this installation's data aside first.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Bring a backup back, into an empty installation."""
    from app.collections.store import all_collections
    from app.operations import restoring

    earlier = restoring.restore(file, replace=replace)
    with database() as db:
        done = {"restored": str(file), "collections": [each.name for each in all_collections(db)]}
    show_fields(done | ({"earlier_data": str(earlier)} if earlier else {}), as_json)
