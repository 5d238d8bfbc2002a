"""`plugin`: each public function of an app's code, run in the sandbox."""

from functools import partial

from toolroll.documents.tools import Plugin
from toolroll.sandbox import signatures
from toolroll.tools.host_functions import Host
from toolroll.tools.kinds import Context, Function, Json, Tool, Withhold, Workbench


def build(entry: Plugin, context: Context) -> list[Tool]:
    app = context.apps.get(entry.app)
    if not app or not (offered := signatures.functions_of(app.code)):
        raise Withhold("not_ready", "The app has no public function.")

    def run(function: str, arguments: Json, bench: Workbench) -> str:
        from toolroll.sandbox import run as sandbox  # Most turns have no plugin, and should not wait for it.

        values = {"project_id": context.project, "user_id": context.user}
        host = Host(app.permissions, context, bench).granted()
        return sandbox.call(app.code, function, arguments, values=values, host=host, deadline=bench.deadline)

    return [
        Function(each.name, each.description, each.parameters, partial(run, each.name)) for each in offered
    ]
