"""`toolroll apply`."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import click

from toolroll.cli import changes, check_files, plan_files, preflight, record_files, saving, steps, syncing
from toolroll.cli.changes import Change
from toolroll.cli.check import max_cost_option, run_all
from toolroll.cli.client import Client, Json
from toolroll.cli.connection import connected
from toolroll.cli.exits import Exit, Stop
from toolroll.cli.project import Project, only_on_the_server, work_out
from toolroll.cli.record_files import RecordChange
from toolroll.cli.terminal import json_option, note, say, say_json
from toolroll.cli.trying import Options


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--dry-run", is_flag=True, help="Show the difference, and change nothing.")
@click.option("--expose", is_flag=True, help="Attach files to an agent that other projects can use.")
@click.option("--check", is_flag=True, help="Run the checks first, and save only if all pass.")
@click.option("--switch", is_flag=True, help="Set plans' `active` and `armed` even if somebody has since.")
@click.option("--prune", is_flag=True, help="Delete the documents that have left a folder in knowledge/.")
@max_cost_option
@json_option
@connected
def apply(
    client: Client,
    files: Sequence[Path],
    dry_run: bool,
    expose: bool,
    check: bool,
    switch: bool,
    prune: bool,
    max_cost: str,
    as_json: bool,
) -> None:
    """Create or update a project from its folder, or the agent in each YAML file.

    A folder with a project.yaml is a project. Any other stands for the agents in it. Records are matched by
    name, everything is checked before anything is saved, and no record is deleted.
    """
    report: Json = {"dry_run": dry_run, "items": [], "records": []}
    try:
        project = work_out(client, files, switch=switch, prune=prune)
        missing = preflight.missing_secrets(client, project)
        preflight.require_acceptable(client, project, expose, missing or [])
        report |= _gaps(client, project) | {"missing_secrets": missing or []}
        if not as_json:
            show(project)
        for plan in project.plans:
            for warning in plan.warnings:
                note(f"!! The plan {plan.name!r} ({plan.wanted['channel']}) will be {warning}.", loud=True)
        if check:
            run_all(client, project.agents, Options(max_cost_usd=max_cost), {}, as_json, "Nothing was saved.")
        carry_out(client, project, report, dry_run, expose)
    finally:
        if as_json:  # Also after a refusal, since what came before it has been applied.
            say_json(report)
    _tell_gaps(report, can_list_secrets=missing is not None)
    if dry_run:
        note("This was a dry run: nothing was changed.")
    results = [*report["items"], *report["records"]]
    if errors := [f"{each['file']}: {error}" for each in results for error in each["reading_errors"]]:
        remedy = "The rest is saved. Correct what could not be read, and apply again."
        raise Stop("\n".join(errors), remedy, code=Exit.WORK_FAILED)


def carry_out(
    client: Client, project: Project, report: Json, dry_run: bool = False, expose: bool = False
) -> None:
    """What is referred to comes before what refers to it, so the next apply can finish an interrupted one.

    Plans lose rights first and gain them last. `report` is filled as the work goes on.
    """
    results = [_summary(change, report.get("missing_secrets", [])) for change in project.agents]
    plans = [_record_summary(plan) | {"warnings": plan.warnings} for plan in project.plans]
    for plan in () if dry_run else project.plans:
        plan_files.lower_switches(client, plan)
    for record in project.records:
        result = _record_summary(record)
        if not dry_run:
            record_files.save(client, record)
        report["records"].append(result | {"id": record.id})
    unread: dict[str | None, list[str]] = {}
    for base in project.bases:
        about = {"kind": "knowledge", "name": base.name, "file": str(base.folder or base.name)}
        about |= {"action": base.action, "difference": "\n".join(base.difference)}
        if not dry_run:
            syncing.retry_unread_site(client, base)
            read = syncing.sync(client, base, expose)
            unread[base.id] = syncing.report(read)
        report["records"].append(about | {"id": base.id, "reading_errors": unread.get(base.id, [])})
    for change, result in zip(project.agents, results, strict=True):
        if not dry_run:
            result |= _save_agent(client, change, expose)
            result["attachments"] = [
                each | {"id": now["id"]}
                for each, now in zip(result["attachments"], _attachments(change), strict=True)
            ]
            of_bases = [error for base in change.bases.values() for error in unread.get(base.id, [])]
            unread[result["id"]] = result["reading_errors"] + of_bases
        report["items"].append(result)
    for plan, result in zip(project.plans, plans, strict=True):
        if not dry_run and not plan_files.save(client, plan, not unread.get(plan.agent.id)):
            held = "The plan was not switched on, armed or moved, since its agent cannot read all its files."
            result |= {"warnings": [], "reading_errors": [held]}
        address = (plan.stored or {}).get("address")
        if not dry_run and result["action"] == "create":
            note(f"  plan {plan.name}: saved as {plan.id}" + f", with the address {address}" * bool(address))
        if not dry_run and plan.wanted["channel"] == "widget":
            note(f"  plan {plan.name}: this tag puts its widget on a page:")
            note(f'  <script src="{client.url}/widget.js" data-plan="{plan.id}" async></script>')
        report["records"].append(result | {"id": plan.id, "address": address})
    for change, result in zip(project.agents, results, strict=True):
        if not dry_run:
            check_files.save(client, result["id"], change.unsaved_checks)


def show(project: Project) -> None:
    for base in project.bases:
        if base.action == "unchanged":
            say(f"knowledge {base.name}: unchanged")
        syncing.show(base, indent="")
    for change in project.agents:
        say(f"{change.label}: {change.action}")
        _show_lines(change.difference)
        for each in change.attachments:
            if each.action != "unchanged":
                say(f"  {each.kind} {each.name}: {each.action}")
                _show_lines(changes.difference_of(each))
        for base in change.own_bases:
            syncing.show(base)
        for new, old in change.unsaved_checks:
            say(f"  check {new.name}: {'update' if old else 'create'}")
    for record in (*project.records, *project.plans):
        say(f"{record.kind} {record.name}: {record.action}")
        _show_lines(record.difference)


def _show_lines(difference: str) -> None:
    for line in difference.splitlines():
        say(f"  {line}", colour={"+": "green", "-": "red"}.get(line[:1]))


def _summary(change: Change, missing: list[Json]) -> Json:
    return {
        "file": str(change.source.path),
        "name": change.source.name,
        "id": change.stored and change.stored["id"],
        "revision": change.stored and change.stored["revision"],
        "action": change.action,
        "difference": change.difference,
        "attachments": _attachments(change),
        "checks": [
            {"name": c.name, "action": "update" if old else "create"} for c, old in change.unsaved_checks
        ],
        "missing_secrets": [each["name"] for each in missing if each["name"] in change.secrets],
        "reading_errors": [],
    }


def _attachments(change: Change) -> list[Json]:
    return [{"kind": a.kind, "name": a.name, "id": a.id, "action": a.action} for a in change.attachments] + [
        {"kind": "knowledge", "name": base.name, "id": base.id, "action": base.action}
        for base in change.own_bases
    ]


def _record_summary(record: RecordChange) -> Json:
    about = {"kind": record.kind, "name": record.name, "file": str(record.source.path)}
    return about | {"action": record.action, "difference": record.difference, "reading_errors": []}


def _save_agent(client: Client, change: Change, expose: bool) -> Json:
    is_changed = change.action != "unchanged"
    for base in change.own_bases:
        syncing.retry_unread_site(client, base)
    agent = change.stored = _prepared(client, change, saving.save(client, change, expose))
    if is_changed:
        for step in agent["steps"]:
            if step["name"] != "reading_files" and step["error"]:
                note(f"  {step['name']} failed, and the agent works without it: {step['error']}")
        for reading in agent["readings"]:
            if reading.get("note"):
                note(f"  {reading['name']}: {reading['note']}")
        note(f"  {change.label}: saved as {agent['id']}, revision {agent['revision']}", dim=True)
    errors = steps.reading_errors(agent)
    for base in change.own_bases:
        errors += syncing.report(syncing.follow(client, str(base.id)))
    for tool in agent["tools"]:
        if error := tool.get("discovered", {}).get("error"):
            note(f"  The tools of {tool['name']} could not be listed. {error['message']}")
            note(f"  Once that is put right: toolroll refresh {shlex.quote(change.source.name)}")
    return {"id": agent["id"], "revision": agent["revision"], "reading_errors": errors}


def _prepared(client: Client, change: Change, agent: Json) -> Json:
    """Wait until the agent can answer from its files. Its image need not be waited for."""
    if replaced := [a.id for a in change.attachments if a.id and a.kind == "file" and a.action == "update"]:
        return steps.reread(client, agent["id"], replaced)
    if agent["status"] == "preparing":
        return steps.follow(client, agent["id"], ["configuring", "reading_files"])
    return agent


def _gaps(client: Client, project: Project) -> Json:
    shared = {each["name"] for each in project.stored_agents if each["via"]}
    return {
        "only_on_server": only_on_the_server(client, project),
        "missing_shared_agents": [name for name in project.needs.shared_agents if name not in shared],
    }


def _tell_gaps(report: Json, can_list_secrets: bool) -> None:
    if report["only_on_server"]:
        note("The server also has these, which are left as they are:")
    for each in report["only_on_server"]:
        note(f"  {each['kind']} {each['name']}" + f" ({each['about']})" * bool(each["about"]))
    if any(each["kind"] == "document" for each in report["only_on_server"]):
        note(
            "  Agents still answer from those documents. --prune deletes the ones that came from the folder."
        )
    for name in report["missing_shared_agents"]:
        note(f"The agent {name!r} belongs to another project, which has not shared it with this one.")
    for secret in report["missing_secrets"]:
        note(f"The secret {secret['name']} is not set, so the tools that name it are withheld.")
        note(f"  Set it with: {secret['command']}")
    if not can_list_secrets:
        note("This key cannot check that the secrets are set.")
