"""OpenAI's Chat Completions. `model` names an agent, which arms it."""

import json
import time
from collections.abc import Callable, Coroutine
from typing import Any, Literal

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from toolroll.api.app import new_router
from toolroll.api.bodies import StrictRoute
from toolroll.api.feed import EVENT_STREAM, Feed
from toolroll.api.requests import CallerOf
from toolroll.domain import limits
from toolroll.domain.collections import Agent
from toolroll.domain.events import Ended, Event, PreparingTools, TextDelta
from toolroll.domain.problems import Problem
from toolroll.domain.runs import Run
from toolroll.runs import doors

Json = dict[str, Any]


class _OpenAiErrors(StrictRoute):
    """A problem also gets the `error` member that OpenAI's clients read."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            if (response := await handler(request)).status_code < 400:
                return response
            problem = json.loads(bytes(response.body))
            error = _error(
                f"{problem['detail']} {problem['remedy']}",
                problem["params"].get("cause", problem["code"]),
                problem["field"],
            )
            # The clients retry a 5xx by themselves, which would run its write tools again.
            headers = {"x-should-retry": str(response.status_code == 503).lower()}
            return JSONResponse(problem | error, response.status_code, headers, response.media_type)

        return handle


router = new_router("doors", _OpenAiErrors)


class TextPart(BaseModel):
    type: Literal["text"]
    text: str


class ChatCompletionMessage(BaseModel):
    role: Literal["system", "developer", "user", "assistant"]
    content: str | list[TextPart] | None = None

    @property
    def text(self) -> str:
        return (
            self.content if isinstance(self.content, str) else "\n".join(p.text for p in self.content or [])
        )


class ChatCompletionRequest(BaseModel):
    """Sampling options are ignored: they are the agent's business."""

    model: str = Field(max_length=200, description="An agent's id or name.")
    messages: list[ChatCompletionMessage] = Field(min_length=1, max_length=2_000)
    stream: bool | None = False
    stream_options: Json | None = None
    n: Literal[1] | None = None
    tools: list[Any] | None = None
    response_format: Json | None = None


@router.get("/openai/v1/models")
def list_openai_models(caller: CallerOf) -> Json:
    def model(agent: Agent) -> Json:
        created = int(agent.created_at.timestamp())
        return {
            "id": agent.id,
            "object": "model",
            "created": created,
            "owned_by": agent.owner,
            "name": agent.name,
        }

    return {"object": "list", "data": [model(agent) for agent in doors.offered(caller)]}


@router.post("/openai/v1/chat/completions", response_model=None, responses=EVENT_STREAM)
async def create_chat_completion(caller: CallerOf, given: ChatCompletionRequest) -> Json | Response:
    if given.tools:
        raise Problem(
            422, "An agent has the tools on its own list, and no others.", "Remove them.", field="tools"
        )
    if (given.response_format or {}).get("type", "text") != "text":
        raise Problem(422, "An agent answers in text.", "Remove it.", field="response_format")
    *earlier, (question, answered) = _turns(given.messages) or [("", "")]
    if answered or not question.strip():
        raise Problem(422, "The last message must be the user's.", "End with one.", field="messages")
    instructions = "\n\n".join(each.text for each in given.messages if each.role in ("system", "developer"))
    agent, feed = await run_in_threadpool(doors.find, caller, given.model, "model"), Feed()
    options: Json = {
        "stream": bool(given.stream),
        "earlier": earlier[-limits.HISTORY_TURNS :],
        "instructions": instructions,
    }
    await run_in_threadpool(doors.start, caller, agent, question, feed.emit, chosen=True, **options)

    about: Json = {"model": given.model, "created": int(time.time())}
    if given.stream:
        wants_usage = bool((given.stream_options or {}).get("include_usage"))
        return feed.response(lambda event: _chunks(event, about, wants_usage))
    if (run := await feed.result()).error:
        raise Problem(
            502,
            run.error.message,
            f"See the run {run.id}.",
            code="run_failed",
            params={"cause": run.error.code},
        )
    choice = {"index": 0, "message": {"role": "assistant", "content": run.output}, "finish_reason": "stop"}
    return about | {"id": run.id, "object": "chat.completion", "choices": [choice], "usage": _usage(run)}


def _turns(messages: list[ChatCompletionMessage]) -> list[tuple[str, str]]:
    turns: list[tuple[list[str], list[str]]] = []
    for message in (each for each in messages if each.role in ("user", "assistant")):
        if not turns or (message.role == "user" and turns[-1][1]):
            turns.append(([], []))
        turns[-1][message.role == "assistant"].append(message.text)
    return [("\n\n".join(asked), "\n\n".join(answered)) for asked, answered in turns]


def _chunks(event: Event, about: Json, wants_usage: bool) -> str:
    def chunk(delta: Json | None, finish: str | None = None, **more: Json) -> str:
        choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": finish}]
        return (
            f"data: {json.dumps(about | {'object': 'chat.completion.chunk', 'choices': choices} | more)}\n\n"
        )

    match event:
        case PreparingTools():
            about["id"] = event.run
            return chunk({"role": "assistant", "content": ""})
        case TextDelta():
            return chunk({"content": event.text})
        case Ended(run=run) if run.error:
            return f"data: {json.dumps(_error(run.error.message, run.error.code))}\n\n"
        case Ended(run=run):
            return chunk({}, "stop") + chunk(None, usage=_usage(run)) * wants_usage + "data: [DONE]\n\n"
    return ""


def _usage(run: Run) -> Json:
    asked, answered = run.usage.input_tokens, run.usage.output_tokens
    return {"prompt_tokens": asked, "completion_tokens": answered, "total_tokens": asked + answered}


def _error(message: str, code: str | None, param: str | None = None) -> Json:
    return {"error": {"message": message, "type": "toolroll_error", "code": code, "param": param}}
