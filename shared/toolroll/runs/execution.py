"""A run while it is going: its meter, its lease and its loop. Whoever starts it stores it."""

from collections.abc import Callable

from toolroll import log
from toolroll.domain import rules
from toolroll.domain.base import new_id, now
from toolroll.domain.deadline import Deadline
from toolroll.domain.events import Emit
from toolroll.domain.problems import Failure, Problem
from toolroll.domain.runs import Run, RunError
from toolroll.providers.meter import Meter
from toolroll.records.runs import INTERRUPTED
from toolroll.runs import lease
from toolroll.runs.active_agent import first_active_agent
from toolroll.runs.loop import Loop
from toolroll.runs.prepared import PreparedRun
from toolroll.runs.progress import Progress
from toolroll.storage import runs, table
from toolroll.storage.chats import ChatStore, LeaseLost

CRASHED = RunError(code="internal_error", message="Toolroll failed unexpectedly. Its log has the cause.")


class Execution:
    def __init__(self, user: str, prepared: PreparedRun, deadline: Deadline, emit: Emit) -> None:
        active, inputs, turn = first_active_agent(prepared), prepared.inputs, prepared.turn
        run = Run(
            id=new_id("run"),
            chat=turn.chat.id,
            user=user,
            channel=turn.plan.channel if turn.plan else "api",
            agent=active.agent,
            model=rules.model_for(turn),
            armed=any(candidate.armed for candidate in prepared.candidates),
            withheld=[tool for candidate in prepared.candidates for tool in candidate.toolkit.withheld],
            created_at=now(),
        )
        self.id, self.chat = run.id, ChatStore(inputs.project.id, run.chat)
        self.meter = Meter(inputs.project, user, deadline, run.id, active.agent, turn.plan)
        self.progress = Progress(run, emit)
        self.loop = Loop(
            prepared,
            active,
            turn.question,
            inputs.transcript.turns,
            self.meter,
            self.progress,
            self._checkpoint,
        )

    def converse(self, first: Callable[[], None] | None = None) -> Run:
        """However it goes, the result is a run that has ended."""
        run = self.ended(self._try(first))
        log.logger.info("Run ended", run=run.id, status=run.status, code=run.error and run.error.code)
        if run.status == "failed":
            log.count("FailedRuns")
        return run

    def ended(self, error: RunError | None) -> Run:
        status = "completed" if not error else "cancelled" if error.code == "cancelled" else "failed"
        ending = {"status": status, "error": error, "finished_at": now()}
        return self.progress.as_run(self.meter.usage).model_copy(update=ending)

    def _try(self, first: Callable[[], None] | None) -> RunError | None:
        try:
            with lease.kept(self.chat, self.id, self.meter.deadline):
                try:
                    if first:
                        first()
                    self.loop.run()
                finally:
                    self.meter.release_unused()
        except Failure as failure:
            return RunError(code=failure.code, message=self.progress.redactor.within(str(failure)))
        except Problem as problem:  # Only storage refuses at this point.
            return RunError(code="storage_busy", message=str(problem))
        except LeaseLost:
            return INTERRUPTED
        except Exception:
            log.logger.exception("A run crashed", run=self.id)
            return CRASHED
        if not (said := self.progress.as_run(self.meter.usage)).output and not said.files:
            return RunError(code="empty_answer", message="The model ended its turn without an answer.")
        return None

    def _checkpoint(self) -> None:
        """Put a write tool's call on record before it is made, so that no crash can hide it."""
        so_far = self.progress.as_run(self.meter.usage)
        table.commit(self.chat.renew_lease(self.id), runs.save(self.chat.project, so_far))
