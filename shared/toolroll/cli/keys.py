"""`toolroll keys`."""

import click

from toolroll.cli.client import Client, Json, segment
from toolroll.cli.connection import connected
from toolroll.cli.names import find
from toolroll.cli.terminal import json_option, note, say, say_items, say_json


@click.group()
def keys() -> None:
    """Create, list and revoke a project's keys. These take an owner's key."""


@keys.command()
@click.argument("user")
@click.option("--role", type=click.Choice(["member", "staff", "owner"]), default="member", show_default=True)
@click.option("--email", help="Is mailed about the chats that are assigned to the user.")
@click.option("--agent", "agents", multiple=True, help="Confine the key to this agent. Repeat it for more.")
@json_option
@connected
def create(
    client: Client, user: str, role: str, email: str | None, agents: tuple[str, ...], as_json: bool
) -> None:
    """Create a key for USER, and print it."""
    ids = [find(client, "agent", agent)["id"] for agent in agents]
    key = client.send("POST", "/v1/keys", {"user": user, "role": role, "email": email, "agents": ids or None})
    show_new_key(key, as_json)


@keys.command("list")
@json_option
@connected
def list_keys(client: Client, as_json: bool) -> None:
    """List the keys, without their values."""
    say_items(client.all("/v1/keys"), as_json, "id", "user", "role", "agents", "created_at")


@keys.command()
@click.argument("id")
@json_option
@connected
def revoke(client: Client, id: str, as_json: bool) -> None:
    """Revoke the key with this ID, at once."""
    client.send("DELETE", f"/v1/keys/{segment(id)}")
    if as_json:
        say_json({"revoked": id})
    else:
        say(f"Revoked {id}.")


def show_new_key(made: Json, as_json: bool) -> None:
    """The key is alone on stdout, so that a shell can capture it."""
    if as_json:
        say_json(made)
    else:
        note(f"Created {made['id']}. Keep this key: it is shown only once.")
        say(made["api_key"])
