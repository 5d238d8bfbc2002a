"""What `make run` does: start the stack, apply three agents, ask each a question, and leave the server up.

The agents are applied once. After that they are the user's, to edit or delete.
"""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from contextlib import redirect_stderr
from pathlib import Path

import click
import orders_service

from toolroll.cli.apply import carry_out
from toolroll.cli.chat import take_turn
from toolroll.cli.client import Client, Json
from toolroll.cli.project import work_out

HERE = Path(__file__).parent
ORDER_DESK = "Order desk"
EXAMPLES = {
    ORDER_DESK: HERE / "order-desk.yaml",
    "Stock desk": HERE / "stock-desk.yaml",
    "Help desk": HERE / "help-desk/agent.yaml",
}


def wait_until_ready(server: subprocess.Popen[bytes], credentials: Path, started: float) -> dict[str, str]:
    while not (credentials.exists() and credentials.stat().st_mtime >= started):
        if server.poll() is not None:
            sys.exit(server.returncode)
        time.sleep(0.1)
    return dict(json.loads(credentials.read_text()))


def apply(client: Client, file: Path) -> Json:
    report: Json = {"items": [], "records": []}
    carry_out(client, work_out(client, [file]), report)
    return client.get(f"/v1/agents/{report['items'][0]['id']}")


def point_at(client: Client, agent: Json, orders: str) -> None:
    """The stand-in shop has another port each time."""
    tools = re.sub(r"(?<=http://)127\.0\.0\.1:\d+(?=/orders/)", orders, json.dumps(agent["tools"]))
    client.send("PATCH", f"/v1/agents/{agent['id']}", {"tools": json.loads(tools)})


def show_examples(client: Client, data: Path, orders: str) -> dict[str, str]:
    """Ask each example agent its first suggestion, and return their ids by name."""
    applied, ids = data / "examples-applied", {}
    stored = {agent["name"]: agent for agent in client.all("/v1/agents") if not agent["via"]}
    for name, file in EXAMPLES.items():
        if name not in stored and applied.exists():
            continue
        click.secho(f"\n{name}", bold=True)
        agent = stored.get(name) or apply(client, file)
        if name == ORDER_DESK:
            point_at(client, agent, orders)
        ids[name] = agent["id"]
        for question in agent["suggestions"][:1]:
            click.secho(f"> {question}", bold=True)
            try:
                take_turn(client, {"agents": [agent["id"]]}, question)
            except click.ClickException as failure:
                failure.show()  # The server is worth leaving up even so.
    applied.touch()
    return ids


@click.command()
@click.option("--port", default=8080)
@click.option("--data", type=Path, default=Path(".toolroll"))
def main(port: int, data: Path) -> None:
    orders = orders_service.start()
    # Tools may not reach a private address unless it is listed.
    allowed = {"TOOLROLL_ALLOW_HOSTS": f"{orders},{os.environ.get('TOOLROLL_ALLOW_HOSTS', '')}"}
    command = [str(Path(sys.executable).with_name("toolroll")), "dev", f"--port={port}", f"--data={data}"]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    started, server = time.time(), subprocess.Popen(command, env=os.environ | allowed)
    try:
        credentials = wait_until_ready(server, data / "credentials.json", started)
        url, key = credentials["url"], credentials["api_key"]
        with Client(url, key) as client, redirect_stderr(sys.stdout):  # The phases are part of the show.
            ids = show_examples(client, data, orders)
        click.echo(f"\nThe server is still up at {url}. This link signs in to its console:\n")
        click.echo(f"{url}/console#key={key}\n")
        if ORDER_DESK in ids:
            body = json.dumps({"input": "What is the status of order 1043?", "agents": [ids[ORDER_DESK]]})
            click.echo(
                f"Or, in another terminal, try:\n\ncurl {url}/v1/runs -H 'Authorization: Bearer {key}' "
                f"-H 'Content-Type: application/json' -d {shlex.quote(body)}\n"
            )
        click.echo("To put an agent of your own on a web page, follow docs/quickstart.md.")
        server.wait()
    except KeyboardInterrupt:
        pass
    finally:
        server.terminate()
        server.wait()


if __name__ == "__main__":
    main()
