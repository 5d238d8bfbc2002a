"""`toolroll projects`."""

import click

from toolroll.cli.client import Client, Json
from toolroll.cli.connection import connected_as_admin
from toolroll.cli.keys import show_new_key
from toolroll.cli.names import find
from toolroll.cli.terminal import json_option, say_items, say_json, say_table

_COLUMNS = ("id", "name", "monthly_budget_usd", "mail_addresses", "phone_numbers")
_budget = click.option("--budget", metavar="USD", help="For each calendar month.")


@click.group()
def projects() -> None:
    """Create, list, change and delete projects. These take the admin key."""


@projects.command()
@click.argument("name")
@_budget
@json_option
@connected_as_admin
def create(client: Client, name: str, budget: str | None, as_json: bool) -> None:
    """Create a project, and print an owner's key."""
    show_new_key(client.send("POST", "/v1/projects", _given(name=name, monthly_budget_usd=budget)), as_json)


@projects.command("list")
@json_option
@connected_as_admin
def list_projects(client: Client, as_json: bool) -> None:
    """List the projects."""
    say_items(client.all("/v1/projects"), as_json, *_COLUMNS)


@projects.command("set")
@click.argument("project")
@click.option("--name")
@_budget
@click.option("--mail-address", "mail", multiple=True, help="Repeat it to give the whole list; '' for none.")
@click.option("--phone-number", "phone", multiple=True, help="Repeat it to give the whole list; '' for none.")
@json_option
@connected_as_admin
def set_project(
    client: Client,
    project: str,
    name: str | None,
    budget: str | None,
    mail: tuple[str, ...],
    phone: tuple[str, ...],
    as_json: bool,
) -> None:
    """Change PROJECT (a name or id)."""
    change = _given(name=name, monthly_budget_usd=budget)
    for field, values in (("mail_addresses", mail), ("phone_numbers", phone)):
        if values:
            change[field] = [value for value in values if value]
    if not change:
        raise click.UsageError("Give --name, --budget, --mail-address or --phone-number.")
    changed = client.send("PATCH", f"/v1/projects/{find(client, 'project', project)['id']}", change)
    if as_json:
        say_json(changed)
    else:
        say_table([changed], *_COLUMNS)


@projects.command()
@click.argument("project")
@click.option("--yes", is_flag=True, help="Do not ask.")
@connected_as_admin
def delete(client: Client, project: str, yes: bool) -> None:
    """Delete PROJECT (a name or id) with all its data, for good."""
    found = find(client, "project", project)
    if not yes:
        click.confirm(f"Delete {found['name']!r} ({found['id']}) and all its data?", abort=True, err=True)
    client.send_until_finished("DELETE", f"/v1/projects/{found['id']}")


def _given(**fields: str | None) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
