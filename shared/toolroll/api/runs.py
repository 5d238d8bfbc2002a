"""The routes that start a run, and that say what a run would do."""

from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from toolroll.api.app import new_router
from toolroll.api.feed import EVENT_STREAM, Feed
from toolroll.api.requests import CallerOf, IdempotencyKeyOf
from toolroll.domain.paging import Page
from toolroll.domain.runs import Preview, PreviewInput, Run, RunRequest
from toolroll.records import provider
from toolroll.runs import turn

router = new_router("runs")


@router.post("/v1/runs", response_model=Run, responses=EVENT_STREAM)
async def create_run(
    caller: CallerOf, request: RunRequest, idempotency_key: IdempotencyKeyOf
) -> Run | StreamingResponse:
    """One turn of a chat. A run that fails is still a 200: its `status` and `error` say why."""
    feed = Feed()
    await run_in_threadpool(turn.start_run, caller, request, feed.emit, idempotency_key)
    return feed.response() if request.stream else await feed.result()


@router.post("/v1/runs/preview")
def preview_run(caller: CallerOf, request: PreviewInput) -> Preview:
    """What this request would bind and withhold. It calls no model and stores nothing."""
    return turn.preview_run(caller, request)


@router.get("/v1/provider")
def check_provider(caller: CallerOf) -> Page[provider.Served]:
    """Whether the provider lists the id that each catalog code sends today."""
    return provider.check_provider(caller)
