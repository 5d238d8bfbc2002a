"""`plugin`: each public function of an app's code, run in the sandbox."""

from functools import partial

from toolroll.domain.parts import Json
from toolroll.domain.tools import Plugin
from toolroll.sandbox import signatures
from toolroll.tools.host_functions import Host
from toolroll.tools.kinds import CompileContext, Function, Tool, ToolContext, Withhold


def build(entry: Plugin, context: CompileContext) -> list[Tool]:
    app = context.apps.get(entry.app)
    if not app or not (offered := signatures.functions_of(app.code)):
        raise Withhold("not_ready", "The app has no public function.")

    def run(function: str, arguments: Json, tool_context: ToolContext) -> str:
        from toolroll.sandbox import run as sandbox  # Most turns have no plugin, and should not wait for it.

        values = {"project_id": context.project, "user_id": context.user}
        host = Host(app.permissions, context, tool_context).granted()
        return sandbox.call(
            app.code, function, arguments, values=values, host=host, deadline=tool_context.deadline
        )

    return [
        Function(each.name, each.description, each.parameters, partial(run, each.name)) for each in offered
    ]
