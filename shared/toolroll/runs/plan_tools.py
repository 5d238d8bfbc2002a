"""The tools that a plan adds to its agent's own. They change nothing but what becomes of the chat."""

from toolroll.domain.plans import Plan
from toolroll.domain.runs import PlanTool
from toolroll.domain.tools import ESCALATE, HANG_UP
from toolroll.tools.kinds import Function, object_of


def of(plan: Plan | None) -> list[tuple[PlanTool, Function]]:
    """Each only answers the model. The reply pipeline finds the call in the run, and acts as it commits."""
    tools = []
    if plan and plan.can_escalate:
        does = "Hand this conversation to a person, when the customer asks for one or you cannot help."
        parameters = object_of({}, optional={"reason": {"type": "string"}}) | {"additionalProperties": True}
        told = "A person will take over. Tell the customer so, in one sentence."
        tools.append(
            (PlanTool(type="escalate"), Function(ESCALATE, does, parameters, lambda *_: told, writes=False))
        )
    if plan and plan.traits.medium == "call":
        does = "End the call, once the caller has said that they need nothing more."
        tools.append(
            (
                PlanTool(type="hang_up"),
                Function(HANG_UP, does, object_of({}), lambda *_: "Say goodbye.", writes=False),
            )
        )
    return tools
