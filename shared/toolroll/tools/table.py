"""`table`: read-only SQL over one spreadsheet."""

from toolroll.documents.collections import Agent
from toolroll.documents.tools import Table
from toolroll.tools import shelf, sql
from toolroll.tools.kinds import Function, Json, Workbench, object_of


def build(entry: Table, agent: Agent) -> Function:
    [reading] = shelf.usable(agent, entry.sources())

    def run(arguments: Json, _: Workbench) -> str:
        return sql.query(shelf.fetch(agent, reading), entry.name, arguments["sql"])

    description = f'Query the table "{entry.name}" ({reading.name}). {sql.DIALECT}\n{reading.columns}'
    parameters = object_of({"sql": {"type": "string", "maxLength": 20_000}})
    return Function(entry.name, description, parameters, run, writes=False)
