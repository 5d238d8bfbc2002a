"""`table`: read-only SQL over one spreadsheet, or over the rows of it that are the sender's."""

import tempfile
from contextlib import closing
from pathlib import Path

from toolroll.domain.collections import Agent
from toolroll.domain.creation import Reading
from toolroll.domain.parts import Json
from toolroll.domain.problems import Failure, did_you_mean
from toolroll.domain.tool_fields import SenderField
from toolroll.domain.tools import Table
from toolroll.storage.local_copies import again_if_forgotten
from toolroll.tools import reading_cache
from toolroll.tools.kinds import CompileContext, Function, ToolContext, Withhold, object_of
from toolroll.tools.tables import own_rows, personal_data, sql


def build(entry: Table, agent: Agent, context: CompileContext) -> Function:
    return again_if_forgotten(lambda: _build(entry, agent, context))


def _build(entry: Table, agent: Agent, context: CompileContext) -> Function:
    [reading] = reading_cache.usable(agent, entry.sources())
    about = reading.columns
    try:
        if entry.bind:
            reading, database = reading_cache.fetch(agent, reading)
            _owner(entry, reading, database, context)
            about = own_rows.describe(_columns(database), reading.columns or "")
        else:
            _require_nothing_personal(entry, agent, reading, context)
    except Failure as failure:
        raise Withhold("not_ready", str(failure)) from None

    def run(arguments: Json, _: ToolContext) -> str:
        return again_if_forgotten(lambda: query(arguments["sql"]))

    def query(statement: str) -> str:
        # The file may have been replaced since the turn began, so what is queried is judged again.
        latest, database = reading_cache.fetch(agent, reading)
        try:
            if not entry.bind:
                _require_nothing_personal(entry, agent, latest, context)
                return sql.query(database, entry.name, statement)
            with tempfile.TemporaryDirectory() as scratch:
                own_rows.copy(database, own := Path(scratch, "own"), _owner(entry, latest, database, context))
                return sql.query(own, entry.name, statement)
        except Withhold as why:
            raise Failure(why.reason, "The table has just been replaced, and cannot be used now.") from None

    description = f'Query the table "{entry.name}" ({reading.name}). {sql.DIALECT}\n{about}'
    parameters = object_of({"sql": {"type": "string", "maxLength": 20_000}})
    return Function(entry.name, description, parameters, run, writes=False)


def _require_nothing_personal(entry: Table, agent: Agent, reading: Reading, context: CompileContext) -> None:
    if not context.unattended or entry.public:
        return
    columns = reading.personal_columns
    if columns is None:  # The reading is older than this rule.
        columns = list(personal_data.columns_in(reading_cache.fetch(agent, reading)[1]))
    if columns:
        raise Withhold(
            "personal_data",
            f"{reading.name} has e-mail addresses or phone numbers, in {', '.join(columns)}, and any "
            "customer could ask for them. Set `bind` to give each proven sender only their own rows, or "
            "`public: true` if anyone may read them all.",
        )


def _owner(
    entry: Table, reading: Reading, database: Path, context: CompileContext
) -> list[tuple[str, SenderField, set[str]]]:
    """Each bound column, with whom it must stand for."""
    columns, owner = _columns(database), []
    for wanted, field in (entry.bind or {}).items():
        if not (name := own_rows.column_called(wanted, columns, reading.columns or "")):
            hint = did_you_mean(wanted.lower(), [column.name for column in columns])
            raise Withhold("not_ready", f"{reading.name} has no column {wanted!r}, which `bind` names.{hint}")
        proven = getattr(context.sender, field.removeprefix("contact."), None)
        owner.append((name, field, own_rows.identities(field, proven)))
    for _, field, theirs in owner:
        if len(theirs) != 1:
            raise Withhold("unproven_sender", f"The tool needs {field} of a proven sender.")
    return owner


def _columns(database: Path) -> list[sql.StoredColumn]:
    with closing(sql.connect(database)) as connection:
        return sql.columns_of(connection)
