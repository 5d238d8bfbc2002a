"""Runs for other protocols. Each is an ordinary run of one agent, on its own model, in a new chat."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import ValidationError

from toolroll.domain.access import Caller
from toolroll.domain.collections import AGENTS, PROFILES, Agent
from toolroll.domain.events import Emit
from toolroll.domain.messages import Transcript
from toolroll.domain.problems import Problem, invalid
from toolroll.domain.rules import is_welcome
from toolroll.domain.runs import RunRequest
from toolroll.records import revisions, rights
from toolroll.runs import chat_turn
from toolroll.runs.inputs import RunInputs
from toolroll.storage import records


def offered(caller: Caller) -> Iterator[Agent]:
    """All of them, however many: the limit on `agent_mode` is the router's, and no door has a router."""
    for held in records.every(AGENTS, caller.project):
        if held.record and caller.may_use(held.record.id) and is_welcome(held.pointer):
            yield held.record


def find(caller: Caller, id_or_name: str, field: str) -> Agent:
    if held := records.held(AGENTS, caller.project, id_or_name[:200] or "none"):
        return rights.readable(caller, AGENTS, id_or_name, held, field)
    named = [agent for agent in offered(caller) if agent.name.casefold() == id_or_name.casefold()]
    # Naming arms, so a publisher must not be able to take over the name of an agent of yours.
    named = [agent for agent in named if not agent.via] or named
    if len(named) > 1:
        raise Problem(409, "More than one agent has this name.", "Use its id.", field=field)
    return named[0] if named else rights.readable(caller, AGENTS, id_or_name, None, field)


def start(
    caller: Caller,
    agent: Agent,
    question: str,
    emit: Emit,
    *,
    chosen: bool,
    stream: bool = False,
    earlier: Sequence[tuple[str, str]] = (),
    instructions: str = "",
) -> None:
    """`chosen` says that a person, and not a model, picked the agent. `earlier` is the client's history."""
    transcript = Transcript()
    for asked, answered in earlier:
        transcript = transcript.asked(asked).answered(answered, agent.id, [])
    profile = revisions.draft(
        caller, PROFILES, revisions.parse(PROFILES, {"name": "Client", "instructions": instructions})
    )

    def adjust(inputs: RunInputs) -> RunInputs:
        this_turn = replace(inputs.turn, profile=profile, named=inputs.turn.named if chosen else ())
        return replace(inputs, turn=this_turn, transcript=Transcript(turns=transcript.turns))

    try:
        request = RunRequest(input=question, agents=[agent.id], model=agent.model, stream=stream)
    except ValidationError as error:
        raise invalid(error.errors()) from None
    chat_turn.start_run(caller, request, emit, adjust=adjust)
