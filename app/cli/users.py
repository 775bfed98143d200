"""`aboutness users`."""

import sys
from typing import Annotated

import typer

from app.cli.options import AsJson, CollectionName, database, opened
from app.cli.output import show_fields, show_json, show_rows

users = typer.Typer(help="Invite people, and manage their roles and tokens.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The name with which they sign in.")]


@users.command("list")
def list_users(as_json: AsJson = False) -> None:
    """List everyone, with their roles."""
    from app.accounts.people import everyone
    from app.accounts.roles import all_roles

    with database() as db:
        roles = all_roles(db)
        rows = [
            {
                "name": user.name,
                "administrator": user.is_administrator,
                "invited": user.password_hash is None,
                "roles": [f"{role} of {each.slug}" for each, role in roles[user.id].items()],
            }
            for user in everyone(db)
        ]
    show_rows(rows, as_json, ["name", "administrator", "invited", "roles"], "There is nobody yet.")


@users.command()
def add(
    name: Name,
    administrator: Annotated[bool, typer.Option("--administrator")] = False,
    password_stdin: Annotated[
        bool, typer.Option("--password-stdin", help="Read the password, and make no link.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Make an account, and print its invitation link."""
    from app.accounts import people
    from app.settings import settings

    password = sys.stdin.readline().rstrip("\r\n") if password_stdin else None
    with database() as db:
        user = people.create_user(db, name, password, is_administrator=administrator)
        link = None if password_stdin else settings().address + people.password_link(db, user)
    show_fields({"name": user.name, "link": link}, as_json)


@users.command()
def reset(name: Name, as_json: AsJson = False) -> None:
    """Print a link with which they choose a new password."""
    from app.accounts import people
    from app.settings import settings

    with database() as db:
        user = people.find_user(db, name)
        link = settings().address + people.password_link(db, user)
    show_fields({"name": user.name, "link": link}, as_json)


@users.command()
def role(
    name: Name,
    role: Annotated[str, typer.Argument(help="curator, reader or none.")],
    collection: CollectionName = None,
    as_json: AsJson = False,
) -> None:
    """Set their role in a collection."""
    from app.accounts.people import find_user
    from app.accounts.roles import set_role

    with opened(collection) as (db, here):
        user = find_user(db, name)
        set_role(db, user, here, role.lower())
    show_fields({"name": user.name, "collection": here.slug, "role": role.lower()}, as_json)


@users.command()
def administrator(
    name: Name,
    end: Annotated[bool, typer.Option("--end", help="Take the role away.")] = False,
    as_json: AsJson = False,
) -> None:
    """Make them an administrator."""
    from app.accounts.people import find_user, set_administrator

    with database() as db:
        user = find_user(db, name)
        set_administrator(db, user, not end)
    show_fields({"name": user.name, "administrator": user.is_administrator}, as_json)


@users.command()
def remove(name: Name, as_json: AsJson = False) -> None:
    """Remove an account, with its sign-ins and tokens. Its work stays."""
    from app.accounts.people import find_user, remove_user

    with database() as db:
        remove_user(db, find_user(db, name))
    show_fields({"removed": name}, as_json)


@users.command()
def token(
    name: Name,
    label: Annotated[str, typer.Option(help="What it is for.")] = "Made by command",
    as_json: AsJson = False,
) -> None:
    """Make an API token, and print it."""
    from app.accounts.people import find_user
    from app.accounts.tokens import create_token

    with database() as db:
        made = create_token(db, find_user(db, name), label)
    show_json({"token": made}) if as_json else print(made)


@users.command()
def tokens(name: Name, as_json: AsJson = False) -> None:
    """List their API tokens."""
    from app.accounts.people import find_user
    from app.accounts.tokens import tokens_of

    with database() as db:
        rows = [
            {"number": each.id, "label": each.label, "made": f"{each.created_at:%F}"}
            for each in tokens_of(db, find_user(db, name))
        ]
    show_rows(rows, as_json, ["number", "label", "made"], f"{name} has no tokens.")


@users.command()
def revoke(name: Name, number: int, as_json: AsJson = False) -> None:
    """Revoke an API token, by its number in `users tokens`."""
    from app.accounts.people import find_user
    from app.accounts.tokens import revoke_token

    with database() as db:
        revoke_token(db, find_user(db, name), number)
    show_fields({"revoked": number}, as_json)
