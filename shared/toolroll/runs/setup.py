"""From a request to everything that its turn will use. The preview and the run both come from here."""

from dataclasses import dataclass
from itertools import islice

from toolroll.documents import limits
from toolroll.documents.access import Caller, Project, forbidden
from toolroll.documents.catalog import catalog
from toolroll.documents.collections import AGENTS, CHATS, PROFILES, Agent, Chat, ChatFields
from toolroll.documents.files import File
from toolroll.documents.messages import Transcript
from toolroll.documents.problems import Problem
from toolroll.documents.runs import AgentPreview, Preview, PreviewRequest
from toolroll.records import verbs
from toolroll.records.files import readable as readable_file
from toolroll.runs import rules
from toolroll.runs.rules import Turn
from toolroll.runs.supplies import Supplies
from toolroll.storage import access, files, records
from toolroll.storage.chats import ChatStore
from toolroll.storage.receipts import AlreadyDone, Receipt
from toolroll.storage.slots import Reading
from toolroll.tools.compiler import Toolkit, compile_tools
from toolroll.tools.kinds import Context


@dataclass(frozen=True)
class Candidate:
    agent: Agent
    armed: bool
    toolkit: Toolkit

    @property
    def eligible(self) -> bool:
        return rules.is_eligible(self.agent, self.toolkit)


@dataclass(frozen=True)
class Setup:
    project: Project
    turn: Turn
    question: str
    audio: File | None
    chat_is_new: bool
    transcript: Transcript
    candidates: list[Candidate]

    @property
    def eligible(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.eligible]

    def preview(self) -> Preview:
        return Preview(
            armed=any(candidate.armed for candidate in self.candidates),
            model=rules.model_for(self.turn),
            routing=rules.routing_for(len(self.eligible)),
            agents=[
                AgentPreview(
                    id=candidate.agent.id,
                    name=candidate.agent.name,
                    armed=candidate.armed,
                    eligible=candidate.eligible,
                    bound=candidate.toolkit.bound,
                    withheld=candidate.toolkit.withheld,
                )
                for candidate in self.candidates
            ],
        )


def set_up(caller: Caller, request: PreviewRequest, receipt: Receipt | None = None) -> Setup:
    """Two reads: what the request names, then what those documents name."""
    agent_ids = [*request.agents, *([request.suggestion.agent] if request.suggestion else [])]
    agents = {id: records.record(AGENTS, caller.project, id) for id in agent_ids}
    project = access.project(caller.project)
    stored_chat = records.record(CHATS, caller.project, request.chat) if request.chat else None
    transcript = ChatStore(caller.project, request.chat).transcript if request.chat else None
    audio = files.file(caller.project, request.audio) if request.audio else None
    done = receipt.slot if receipt else None
    first = Reading([project, stored_chat, transcript, audio, done, *agents.values()])
    if done and first[done]:
        raise AlreadyDone(done)

    def agent(id: str, field: str) -> Agent:
        return verbs.readable(caller, AGENTS, id, first[agents[id]], field)

    named = [agent(id, f"agents[{index}]") for index, id in enumerate(request.agents)]
    suggested_by, question = None, request.input or ""
    if request.suggestion:
        suggested_by = agent(request.suggestion.agent, "suggestion.agent")
        question = _suggestion(suggested_by, request.suggestion.index)
    if request.chat:
        chat = verbs.readable(caller, CHATS, request.chat, first[stored_chat], "chat")
    else:
        title = " ".join(question[:200].split())[:60]
        chat = verbs.draft(caller, CHATS, ChatFields(name=title) if title else ChatFields())

    thread_of = _thread_agent(caller, chat, [*named, *filter(None, [suggested_by])])
    considered = Turn(chat, None, thread_of, named, suggested_by).chosen
    if request.agent_mode and not agent_ids:
        considered = list({each.id: each for each in [*considered, *_every_agent(caller)]}.values())

    profile = records.record(PROFILES, caller.project, chat.profile) if chat.profile else None
    supplies = Supplies(caller.project, considered)
    second = Reading([profile, *supplies.slots])
    turn = Turn(chat, second[profile], thread_of, named, suggested_by, request.model)
    context = supplies.context(second, caller.user, spoken=catalog().speaks(rules.model_for(turn)))
    setup = Setup(
        project=first.require(project),
        turn=turn,
        question=question,
        audio=_audio(caller, request.audio, first[audio]) if request.audio else None,
        chat_is_new=not request.chat,
        transcript=first[transcript] or Transcript(),
        candidates=[_candidate(each, turn, context) for each in considered],
    )
    if len(setup.eligible) > limits.CANDIDATES:
        raise _too_many(f"{len(setup.eligible)} agents could take this turn", limits.CANDIDATES)
    return setup


def _candidate(agent: Agent, turn: Turn, context: Context) -> Candidate:
    armed = rules.is_armed(agent, turn)
    return Candidate(agent, armed, compile_tools(agent, armed, context))


def _suggestion(agent: Agent, index: int) -> str:
    if index >= len(agent.starters):
        detail = f"The agent has {len(agent.starters)} suggestions, counted from 0."
        raise Problem(422, detail, "Read the agent again and pick one of them.", field="suggestion.index")
    return agent.starters[index]


def _audio(caller: Caller, id: str, found: File | None) -> File:
    file = readable_file(caller, id, found, "audio")
    if file.size > limits.AUDIO_BYTES:
        detail = f"Audio is limited to {limits.AUDIO_BYTES:,} bytes."
        raise Problem(413, detail, "Shorten it, or compress it as MP3.", field="audio")
    if not files.latest(file):
        raise Problem(409, "The file has not been uploaded.", "PUT it to its `upload_url`.", field="audio")
    return file


def _thread_agent(caller: Caller, chat: Chat, already_read: list[Agent]) -> Agent | None:
    if not chat.agent:
        return None
    if not caller.may_use(chat.agent):
        raise forbidden("This is the thread of an agent that this key cannot use.", field="chat")
    known = next((agent for agent in already_read if agent.id == chat.agent), None)
    if agent := known or records.record(AGENTS, caller.project, chat.agent).read():
        return agent
    remedy = "Start a new chat, or change this chat's `agent`."
    raise Problem(410, "This is the thread of an agent that was deleted.", remedy, field="chat")


def _every_agent(caller: Caller) -> list[Agent]:
    usable = (agent for agent in records.every(AGENTS, caller.project) if caller.may_use(agent.id))
    agents = list(islice(usable, limits.AGENTS_CONSIDERED + 1))
    if len(agents) > limits.AGENTS_CONSIDERED:
        raise _too_many(f"The project has over {limits.AGENTS_CONSIDERED:,} agents", limits.CANDIDATES)
    return agents


def _too_many(fact: str, limit: int) -> Problem:
    detail = f"{fact}, and the router can choose among {limit} at most."
    return Problem(422, detail, "Name the ones to consider in `agents`.", field="agent_mode")
