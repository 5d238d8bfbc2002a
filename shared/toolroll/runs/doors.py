"""Runs for other protocols. Each is an ordinary run of one agent, on its own model, in a new chat."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from pydantic import ValidationError

from toolroll.domain import limits
from toolroll.domain.access import Caller
from toolroll.domain.collections import AGENTS, PROFILES, Agent
from toolroll.domain.events import Emit
from toolroll.domain.messages import Transcript
from toolroll.domain.problems import Problem, invalid, not_found
from toolroll.domain.rules import is_welcome
from toolroll.domain.runs import PreviewRequest, RunRequest
from toolroll.records import revisions, rights
from toolroll.runs import chat_turn, door_files
from toolroll.runs.door_files import Attached, DoorFiles
from toolroll.runs.inputs import RunInputs, inputs_for
from toolroll.runs.json_answer import JsonAnswer
from toolroll.storage import records, runs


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


@dataclass
class Exchange:
    """What a client's user said, and what was answered."""

    asked: list[str] = field(default_factory=list)
    attached: list[Attached] = field(default_factory=list)
    answered: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Asked:
    exchanges: Sequence[Exchange]  # the last is the question
    place: str = "input"  # the field that they came in
    instructions: str = ""
    json_answer: JsonAnswer | None = None
    after: str | None = None  # a run whose conversation this one goes on from
    stream: bool = False


def start(caller: Caller, agent: Agent, asked: Asked, emit: Emit, *, chosen: bool) -> None:
    """`chosen` says that a person, and not a model, picked the agent."""
    exchanges = asked.exchanges[-limits.HISTORY_TURNS :]
    found = door_files.gather(caller, [each.attached for each in exchanges], asked.place)
    transcript = _conversation_of(caller, asked.after) if asked.after else Transcript()
    for exchange in exchanges[:-1]:
        transcript = transcript.asked(*_said(exchange, found))
        transcript = transcript.answered("\n\n".join(exchange.answered), agent.id, [])
    question, attached = _said(exchanges[-1], found)
    profile = revisions.draft(
        caller, PROFILES, revisions.parse(PROFILES, {"name": "Client", "instructions": asked.instructions})
    )

    def adjust(inputs: RunInputs) -> RunInputs:
        named = inputs.turn.named if chosen else ()
        return replace(
            inputs,
            turn=replace(inputs.turn, profile=profile, named=named, question=question, files=attached),
            transcript=Transcript(turns=transcript.turns),
            unstored_turns=len(transcript.turns),
            files=found.files,
            sent=found.sent,
            json_answer=asked.json_answer,
        )

    title = question if question.strip() else ", ".join(found.files[id].name for id in attached)
    try:
        request = RunRequest(input=title, agents=[agent.id], model=agent.model, stream=asked.stream)
    except ValidationError as error:
        raise invalid(error.errors()) from None
    chat_turn.start_run(caller, request, emit, adjust=adjust)


def _said(exchange: Exchange, found: DoorFiles) -> tuple[str, list[str]]:
    gone = [
        "[A file was attached here, and is not shown any more.]"
        for each in exchange.attached
        if each not in found.ids
    ]
    ids = [found.ids[each] for each in exchange.attached if each in found.ids]
    return "\n\n".join([*exchange.asked, *gone[:1]]), list(dict.fromkeys(ids))


def _conversation_of(caller: Caller, run_id: str) -> Transcript:
    """Each run has a chat of its own that remembers all before it, so two can go on from the same one."""
    place = "previous_response_id"
    if not (run := runs.run(caller.project, run_id).read()):
        raise not_found("run", run_id, field=place)
    inputs = inputs_for(caller, PreviewRequest(chat=run.chat), None)
    if inputs.turn.chat.assistant or run.status == "running":
        detail = "That run has not ended, or is the assistant's."
        raise Problem(409, detail, "Go on from an agent's finished response.", field=place)
    return inputs.transcript
