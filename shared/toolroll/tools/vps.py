"""`vps`: commands and files on the user's own server."""

from collections.abc import Callable

from toolroll.domain.parts import Json
from toolroll.domain.tools import Vps
from toolroll.storage import secrets
from toolroll.tools import credentials, ssh
from toolroll.tools.kinds import CompileContext, Function, Tool, ToolContext, object_of

_TEXT = {"type": "string"}


def build(entry: Vps, context: CompileContext) -> list[Tool]:
    sealed = credentials.for_host(context, entry.secret, entry.host, entry.port or 22)

    def function(verb: str, does: str, over_ssh: Callable[..., str], **required: Json) -> Function:
        def run(arguments: Json, tool_context: ToolContext) -> str:
            secret = secrets.unseal(context.project, sealed)
            tool_context.record.hide(secret.strip())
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
