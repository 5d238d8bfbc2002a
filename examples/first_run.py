"""What `make run` does: start the stack, store two agents, ask each a question, and leave the server up.

Everything after the start is plain HTTP, as any client would do it.
"""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import click
import httpx2
import orders_service
import yaml

HERE = Path(__file__).parent


def wait_until_ready(server: subprocess.Popen[bytes], credentials: Path, started: float) -> dict[str, str]:
    while not (credentials.exists() and credentials.stat().st_mtime >= started):
        if server.poll() is not None:
            sys.exit(server.returncode)
        time.sleep(0.1)
    return dict(json.loads(credentials.read_text()))


def checked(response: httpx2.Response) -> httpx2.Response:
    if response.is_error:
        problem = json.loads(response.read())
        raise click.ClickException(f"{problem['detail']} {problem['remedy']}")
    return response


def upload(api: httpx2.Client, path: Path) -> str:
    """Upload the file, or replace the content of the one from an earlier run."""
    content, earlier = path.read_bytes(), find(api, "files", path.name)
    about = {"name": path.name, "size": len(content)}
    file = checked(
        api.put(f"/v1/files/{earlier}", json=about) if earlier else api.post("/v1/files", json=about)
    ).json()
    httpx2.put(file["upload_url"], content=content, trust_env=False).raise_for_status()
    return str(file["id"])


def find(api: httpx2.Client, collection: str, name: str) -> str | None:
    listed = checked(api.get(f"/v1/{collection}", params={"q": name})).json()["items"]
    return next((each["id"] for each in listed if each["name"] == name), None)


def store(api: httpx2.Client, agent: dict[str, Any]) -> str:
    """Create the agent, or update the one from an earlier run."""
    earlier = find(api, "agents", agent["name"])
    stored = api.put(f"/v1/agents/{earlier}", json=agent) if earlier else api.post("/v1/agents", json=agent)
    id = str(checked(stored).json()["id"])
    while any(
        step["status"] in ("pending", "running") for step in api.get(f"/v1/agents/{id}").json()["steps"][:2]
    ):
        time.sleep(0.1)  # Its files are being read. Its image need not be waited for.
    return id


def ask(api: httpx2.Client, agent: str, question: str) -> None:
    click.secho(f"\n> {question}", bold=True)
    with api.stream(
        "POST", "/v1/runs", json={"input": question, "agents": [agent], "stream": True}
    ) as stream:
        for sent in httpx2.EventSource(checked(stream)):
            event = json.loads(sent.data)
            match event["type"]:
                case "text_delta":
                    click.echo(event["text"], nl=False)
                case "tool_running":
                    phase(event, f"{event['tool']} {json.dumps(event['arguments'])}")
                case "tool_finished":
                    phase(event, " ".join(event["output"].split()))
                case "completed" | "failed":
                    run, usage = event["run"], event["run"]["usage"]
                    tokens = f"{usage['input_tokens']} tokens in, {usage['output_tokens']} out"
                    cost = f"{tokens}, {usage['cost_usd']} USD at the rates of {run['model']}"
                    click.echo()
                    phase(event, run["error"]["message"] if run["error"] else cost)
                case _:
                    phase(event)


def phase(event: dict[str, Any], detail: str = "") -> None:
    click.secho(f"  {event['type']:<18}{detail}".rstrip(), dim=True)


@click.command()
@click.option("--port", default=8080)
@click.option("--data", type=Path, default=Path(".toolroll"))
def main(port: int, data: Path) -> None:
    orders = orders_service.start()
    agent = yaml.safe_load((HERE / "order-desk.yaml").read_text().replace("127.0.0.1:8081", orders))
    # Tools may not reach a private address unless it is listed.
    allowed = {"TOOLROLL_ALLOW_HOSTS": f"{orders},{os.environ.get('TOOLROLL_ALLOW_HOSTS', '')}"}
    command = [
        str(Path(sys.executable).with_name("toolroll")),
        "dev",
        "--port",
        str(port),
        "--data",
        str(data),
    ]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    started, server = time.time(), subprocess.Popen(command, env=os.environ | allowed)
    try:
        credentials = wait_until_ready(server, data / "credentials.json", started)
        url, authorization = credentials["url"], f"Bearer {credentials['api_key']}"
        headers = {"Authorization": authorization}
        with httpx2.Client(base_url=url, headers=headers, timeout=300, trust_env=False) as api:
            id = store(api, agent)
            ask(api, id, agent["suggestions"][0])
            stock_desk = yaml.safe_load((HERE / "stock-desk.yaml").read_text())
            stock_desk["tools"][0]["file"] = upload(api, HERE / "stock.csv")
            ask(api, store(api, stock_desk), stock_desk["suggestions"][0])
        body = json.dumps({"input": "What is the status of order 1043?", "agents": [id]})
        click.echo(
            f"\nThe server is still up at {url}. This link signs in to its console:\n\n"
            f"{url}/console#key={credentials['api_key']}\n\nOr, in another terminal, try:\n\n"
            f"curl {url}/v1/runs -H 'Authorization: {authorization}' "
            f"-H 'Content-Type: application/json' -d {shlex.quote(body)}\n"
        )
        server.wait()
    except KeyboardInterrupt:
        pass
    finally:
        server.terminate()
        server.wait()


if __name__ == "__main__":
    main()
