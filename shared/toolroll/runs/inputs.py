"""From a request to the documents that it names, and the ones that those name in turn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

from toolroll.domain import limits
from toolroll.domain.access import Caller, Project, forbidden, unknown_key
from toolroll.domain.attachments import ATTACHMENT_BYTES
from toolroll.domain.collections import AGENTS, CHATS, CONTACTS, Agent, App, Chat, ChatFields, Contact
from toolroll.domain.deadline import started
from toolroll.domain.files import File
from toolroll.domain.messages import Transcript
from toolroll.domain.plans import Plan
from toolroll.domain.problems import Problem
from toolroll.domain.rules import TurnRequest, Writer, is_welcome
from toolroll.domain.runs import ClickedSuggestion, PreviewRequest
from toolroll.records import revisions, rights
from toolroll.records.files import readable as readable_file
from toolroll.storage import access, files, records, transcripts
from toolroll.storage.chats import ChatStore
from toolroll.storage.idempotency import AlreadyDone, IdempotencyKey
from toolroll.storage.records import Resolved
from toolroll.storage.slots import BatchRead

if TYPE_CHECKING:  # Functions that call no model import this module too.
    from toolroll.runs.json_answer import JsonAnswer


@dataclass(frozen=True)
class TrialInputs:
    """What a trial has in place of what is stored."""

    apps: Mapping[str, App]
    without: Sequence[str]  # files of knowledge bases


@dataclass(frozen=True)
class RunInputs:
    project: Project
    turn: TurnRequest
    audio: File | None
    chat_is_new: bool
    transcript: Transcript
    considered: list[Resolved[Agent]]
    sender: Contact | None = None
    files: Mapping[str, File] = field(default_factory=dict)  # those attachments that have been read
    trial: TrialInputs | None = None
    sent: Mapping[str, bytes] = field(default_factory=dict)  # of those files, the ones in the request itself
    json_answer: "JsonAnswer | None" = None
    unstored_turns: int = 0  # at the end of the transcript, which this turn is to store with itself


def inputs_for(caller: Caller, request: PreviewRequest, idempotency_key: IdempotencyKey | None) -> RunInputs:
    """One round trip for a project's own named agents."""
    agent_ids = [*request.agents, *([request.suggestion.agent] if request.suggestion else [])]
    entries = [records.entry(AGENTS, caller.project, id) for id in agent_ids]
    project = access.project(caller.project)
    stored_chat = records.entry(CHATS, caller.project, request.chat) if request.chat else None
    store = ChatStore(caller.project, request.chat) if request.chat else None
    audio = files.file(caller.project, request.audio) if request.audio else None
    slots = [files.file(caller.project, id) for id in request.files]
    done = idempotency_key.slot if idempotency_key else None
    key = access.credential(caller.key_to_confirm) if caller.key_to_confirm else None
    lease = store.has_lease if store else None
    stored_turns = started(lambda: transcripts.read(store)) if store else None
    read = BatchRead([key, project, stored_chat, lease, audio, done, *entries, *slots])
    transcript = stored_turns.result() if stored_turns else Transcript()
    if key and not read[key]:
        raise unknown_key()
    if done and read[done]:
        raise AlreadyDone(done)
    held = records.follow(AGENTS, [read[entry] for entry in entries])

    def agent(id: str, field: str) -> Agent:
        return rights.readable(caller, AGENTS, id, held.get(id), field)

    named = [agent(id, f"agents[{index}]") for index, id in enumerate(request.agents)]
    attached = attached_files(caller, request.files, [read[slot] for slot in slots])
    suggested_by, question = None, request.input or ""
    if request.suggestion:
        suggested_by = agent(request.suggestion.agent, "suggestion.agent")
        question = _suggestion(suggested_by, request.suggestion)
    if request.chat:
        found = records.follow(CHATS, [read[stored_chat]]).get(request.chat)
        chat = rights.own(CHATS, rights.readable(caller, CHATS, request.chat, found, "chat"), "chat")
        if chat.plan:
            remedy = "Write to them with POST /v1/chats/{id}/messages, or start a chat of your own."
            raise Problem(409, "This is a customer's chat.", remedy, field="chat", code="customer_chat")
        rights.require_right_to_run_in(caller, chat)
    else:
        title = (" ".join(question[:200].split()) or ", ".join(file.name for file in attached))[:60].strip()
        chat = revisions.draft(caller, CHATS, ChatFields(name=title) if title else ChatFields())
    if chat.agent:
        held[chat.agent] = _thread_agent(caller, chat.agent, held.get(chat.agent))

    thread_of = held[chat.agent].record if chat.agent else None
    turn = TurnRequest(
        chat,
        None,
        thread_of,
        named,
        suggested_by,
        request.model,
        question,
        request.agent_mode,
        files=request.files,
    )
    considered = {each.id: held[each.id] for each in turn.chosen}
    if request.agent_mode and not agent_ids:
        considered |= {id: each for id, each in every_agent(caller).items() if id not in considered}
    # A turn is stored when it ends. Of one that was killed, there is only its question.
    unended = (
        store.messages_from(transcript.length + 1, limits.PAGE_EXAMINED) if store and read[lease] else []
    )
    for message in unended:
        transcript = transcript.asked(message.text, [id for id in message.files if id != message.audio])
    return RunInputs(
        project=read.require(project),
        turn=turn,
        audio=_audio(caller, request.audio, read[audio]) if request.audio else None,
        chat_is_new=not request.chat,
        transcript=transcript,
        considered=list(considered.values()),
        files={file.id: file for file in attached},
        unstored_turns=len(unended),
    )


def inputs_for_plan(
    caller: Caller,
    plan: Plan,
    chat: Chat,
    transcript: Callable[[], Transcript],
    question: str,
    proven: bool,
    writer: Writer | None = None,
    attached: Sequence[str] = (),
) -> RunInputs:
    """Nothing but the plan decides who answers a customer, and with what."""
    project, entry = access.project(caller.project), records.entry(AGENTS, caller.project, plan.agent)
    contact = records.record(CONTACTS, caller.project, chat.contact) if chat.contact and proven else None
    turns = started(transcript)
    read, history = BatchRead([project, entry, contact]), turns.result()
    held = records.follow(AGENTS, [read[entry]])
    agent = rights.readable(caller, AGENTS, plan.agent, held.get(plan.agent), "plan")
    turn = TurnRequest(
        chat, question=question, plan=plan, plans_agent=agent, files=attached, writer=writer or Writer()
    )
    return RunInputs(read.require(project), turn, None, False, history, list(held.values()), read[contact])


def attached_files(caller: Caller, ids: Sequence[str], found: Sequence[File | None]) -> list[File]:
    attached = []
    for index, (id, each) in enumerate(zip(ids, found, strict=True)):
        file = readable_file(caller, id, each, place := f"files[{index}]")
        if file.size > ATTACHMENT_BYTES:
            raise Problem(
                413,
                f"An attachment is limited to {ATTACHMENT_BYTES:,} bytes, and {file.name} is larger.",
                "Attach a part of it, or give it to an agent's file_search or table tool.",
                field=place,
                code="too_large",
                params={"limit": ATTACHMENT_BYTES},
            )
        attached.append(_uploaded(file, place))
    return attached


def too_many(fact: str) -> Problem:
    detail = f"{fact}, and the router can choose among {limits.CANDIDATES} at most."
    return Problem(
        422,
        detail,
        "Name the ones to consider in `agents`.",
        field="agent_mode",
        code="too_many_agents",
        params={"limit": limits.CANDIDATES},
    )


def _suggestion(agent: Agent, clicked: ClickedSuggestion) -> str:
    if clicked.text in agent.starters:
        return clicked.text
    if clicked.text is not None:
        detail, remedy = "The agent no longer suggests this.", "Read the agent again, or send it as `input`."
        raise Problem(409, detail, remedy, field="suggestion.text", code="suggestion_changed")
    if (index := clicked.index) >= len(agent.starters):
        detail = f"The agent has {len(agent.starters)} suggestions, counted from 0."
        raise Problem(
            422,
            detail,
            "Read the agent again and pick one of them.",
            field="suggestion.index",
            code="suggestion_changed",
        )
    return agent.starters[index]


def _audio(caller: Caller, id: str, found: File | None) -> File:
    file = readable_file(caller, id, found, "audio")
    if file.size > limits.AUDIO_BYTES:
        detail = f"Audio is limited to {limits.AUDIO_BYTES:,} bytes."
        raise Problem(
            413,
            detail,
            "Shorten it, or compress it as MP3.",
            field="audio",
            code="too_large",
            params={"limit": limits.AUDIO_BYTES},
        )
    return _uploaded(file, "audio")


def _uploaded(file: File, field: str) -> File:
    if not files.latest(file):
        raise Problem(
            409,
            "The file has not been uploaded.",
            "PUT it to its `upload_url`.",
            field=field,
            code="not_uploaded",
        )
    return file


def _thread_agent(caller: Caller, id: str, already_read: Resolved[Agent] | None) -> Resolved[Agent]:
    if not caller.may_use(id):
        raise forbidden("This is the thread of an agent that this key cannot use.", field="chat")
    held = already_read or records.held(AGENTS, caller.project, id)
    if held and held.record:
        return held
    remedy = "Start a new chat, or change this chat's `agent`."
    raise Problem(
        410, "This is the thread of an agent that is gone.", remedy, field="chat", code="agent_gone"
    )


def every_agent(caller: Caller) -> dict[str, Resolved[Agent]]:
    usable = (
        (held.record.id, held)
        for held in records.every(AGENTS, caller.project)
        if held.record and caller.may_use(held.record.id) and is_welcome(held.pointer)
    )
    agents = dict(islice(usable, limits.AGENTS_CONSIDERED + 1))
    if len(agents) > limits.AGENTS_CONSIDERED:
        raise too_many(f"The project has over {limits.AGENTS_CONSIDERED:,} agents")
    return agents
