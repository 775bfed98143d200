"""`aboutness demo`."""

import sys

import typer

from app.cli.operations import Host, Port
from app.cli.options import database
from app.cli.output import run_with_progress

commands = typer.Typer()


@commands.command()
def demo(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Load and train a sample collection, once, and then serve it."""
    from app.demo.loading import load_demo, messages
    from app.server import serve

    print("Preparing the sample collection. The first time takes a minute or two.", file=sys.stderr)
    with database() as db:
        load_demo(db, messages(), lambda job: run_with_progress(db, job))
    serve(host, port)
