"""The operator's commands."""

from typing import Annotated

import typer

commands = typer.Typer()

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=1, max=65535)]


@commands.command()
def serve(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Serve the pages and the API, with one worker."""
    from app import server

    server.serve(host, port)


@commands.command()
def worker(until_input_ends: Annotated[bool, typer.Option(hidden=True)] = False) -> None:
    """Do queued jobs until stopped."""
    from app.schema import migrate
    from app.worker import work_forever

    migrate()
    work_forever(until_input_ends=until_input_ends)
