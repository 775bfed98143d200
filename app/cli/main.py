"""The `aboutness` command."""

import gc
import os
import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from app import __version__
from app.cli import (
    cataloguing,
    collections,
    demo,
    exports,
    headings,
    operations,
    pairs,
    runs,
    showing,
    sites,
    study,
)
from app.cli.options import DEFAULT_COLLECTION, CollectionName, chosen
from app.errors import AboutnessError

commands = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for noun in (
    demo,
    collections,
    sites,
    headings,
    pairs,
    runs,
    study,
    cataloguing,
    exports,
    showing,
    operations,
):
    commands.add_typer(noun.commands)


@commands.callback(invoke_without_command=True)
def aboutness(
    collection: CollectionName = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Say what each site in a web archive is about."""
    chosen.set(collection or DEFAULT_COLLECTION)
    if version:
        print(f"aboutness {__version__}")
        raise typer.Exit


def main(arguments: list[str] | None = None) -> None:
    # Our matrices are small, and BLAS's own threads only spin on cores that jobs and pages need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # At Python's own threshold, loading the libraries sets off many needless collections.
    gc.set_threshold(20_000)
    # A terminal that lacks a character must not end a command whose work is done.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        commands(arguments, prog_name="aboutness")
    except AboutnessError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
