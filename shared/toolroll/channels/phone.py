"""The phone channel: the code hook of the contact flow's Lex bot. Caller ID proves nothing."""

from typing import Any

from toolroll.channels import lex
from toolroll.domain import limits
from toolroll.domain.plans import Plan
from toolroll.domain.problems import Problem
from toolroll.domain.tools import HANG_UP
from toolroll.helpdesk import inline, intake
from toolroll.helpdesk.senders import Sender
from toolroll.records.access import get_project
from toolroll.storage import routes, runs

_SILENCES = 3


def receive(event: dict[str, Any]) -> dict[str, Any]:
    heard = lex.heard(event)
    plan = routes.plan_at(heard.dialled)
    if not plan or heard.dialled not in get_project(plan.owner).phone_numbers:
        return lex.reply(event, "Sorry, this number is not in service.", "hang_up")
    if not heard.text.strip():
        if heard.silences < _SILENCES:
            return lex.reply(event, "Sorry, I did not hear anything. How can I help?", "listen")
        return lex.reply(event, "I still cannot hear you. Goodbye.", "hang_up")

    number = heard.caller if heard.caller.startswith("+") else None
    sender = Sender(number or heard.call, thread=f"call:{heard.call}", phone=number)
    try:
        stored = intake.receive(plan, intake.Inbound(f"{heard.call}:{heard.turn}", heard.text, sender))
    except Problem:
        return _to_a_person(event, plan, plan.fallback_text)
    result = inline.answer_now(plan, stored, limits.PHONE_SECONDS)
    if not result.answer:
        return _to_a_person(event, plan, "One moment, please." if plan.transfer_queue else plan.fallback_text)
    if result.taken_over:
        return _to_a_person(event, plan, result.answer.text)
    run = runs.run(plan.owner, str(result.answer.run)).read()
    ends = run and any(call.tool == HANG_UP for call in run.tool_calls)
    return lex.reply(event, result.answer.text, "hang_up" if ends else "listen")


def _to_a_person(event: dict[str, Any], plan: Plan, text: str) -> dict[str, Any]:
    return lex.reply(event, text, "transfer" if plan.transfer_queue else "hang_up", plan.transfer_queue)
