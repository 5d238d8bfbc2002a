"""`vps`: commands and files on the user's own server."""

from collections.abc import Callable

from toolroll.documents.tools import Vps
from toolroll.storage import secrets
from toolroll.tools import credentials, ssh
from toolroll.tools.kinds import Context, Function, Json, Tool, Workbench, object_of

_TEXT = {"type": "string"}


def build(entry: Vps, context: Context) -> list[Tool]:
    sealed = credentials.for_host(context, entry.secret, entry.host, entry.port or 22)

    def function(verb: str, does: str, over_ssh: Callable[..., str], **required: Json) -> Function:
        def run(arguments: Json, bench: Workbench) -> str:
            secret = secrets.unseal(context.project, sealed)
            bench.record.hide(secret.strip())
            return over_ssh(entry, secret, **arguments)

        return Function(
            f"{entry.name}_{verb}", f"{does} on {entry.host}, as {entry.user}.", object_of(required), run
        )

    if entry.commands:
        return [
            function(
                "run", "Run one of these commands", ssh.run_command, command=_TEXT | {"enum": entry.commands}
            )
        ]
    return [
        function("run", "Run a shell command", ssh.run_command, command=_TEXT),
        function("read_file", "Read a text file", ssh.read_file, path=_TEXT),
        function("write_file", "Create or replace a text file", ssh.write_file, path=_TEXT, content=_TEXT),
    ]
