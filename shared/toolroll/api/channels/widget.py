"""The widget's routes."""

from typing import Annotated

from fastapi import Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from toolroll.api.channels.public import PlanOf, SourceOf, public_router
from toolroll.api.feed import EVENT_STREAM, Feed
from toolroll.channels import widget, widget_actions

router = public_router("widget", "resume", "person", "address", "rating")


@router.post("/v1/channels/widget/{plan}", response_class=StreamingResponse, responses=EVENT_STREAM)
async def receive_widget_message(
    to: PlanOf, source: SourceOf, given: widget.VisitorMessage
) -> StreamingResponse:
    feed = Feed()
    await run_in_threadpool(widget.receive, to, given, source, feed.emit)
    return feed.response()


@router.get("/v1/channels/widget/{plan}")
def list_widget_replies(
    of: PlanOf,
    visitor: Annotated[str, Query(max_length=200)],
    response: Response,
    after: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> widget.Replies:
    response.headers["Cache-Control"] = "no-store"
    return widget.replies(of, visitor, after)


@router.get("/v1/channels/widget/{plan}/language")
def get_widget_language(of: PlanOf) -> widget.DefaultLanguage:
    """For a visitor whose own language Toolroll does not speak."""
    return widget.default_language(of)


@router.post("/v1/channels/widget/{plan}/resume")
def resume_widget_chat(of: PlanOf, given: widget.Visitor) -> widget.Resumed:
    """A token that reads the conversation of whoever `identity` names."""
    return widget.resume(of, given)


@router.post("/v1/channels/widget/{plan}/person")
def ask_for_a_person(of: PlanOf, given: widget.Visitor) -> widget.Standing:
    return widget_actions.ask_for_a_person(of, given)


@router.post("/v1/channels/widget/{plan}/address")
def leave_address(of: PlanOf, source: SourceOf, given: widget_actions.AddressLeft) -> widget.Standing:
    return widget_actions.leave_address(of, given, source)


@router.post("/v1/channels/widget/{plan}/rating")
def rate_answer(of: PlanOf, given: widget_actions.Rated) -> widget.Standing:
    return widget_actions.rate(of, given)
