"""The phone channel: the contact flow's lookup, and its Lex bot's code hook. Caller ID proves nothing."""

from typing import Any

from toolroll.channels import lex
from toolroll.domain import limits
from toolroll.domain.plans import Plan
from toolroll.domain.problems import Problem
from toolroll.domain.tools import HANG_UP
from toolroll.domain.wording import Language, fallback, say
from toolroll.helpdesk import inline, intake, telling
from toolroll.helpdesk.senders import Sender
from toolroll.records.access import get_project
from toolroll.storage import routes, runs

_SILENCES = 3
_SAID_BY_THE_FLOW = ("greeting", "apology", "not_transferred")


def receive(event: dict[str, Any]) -> dict[str, Any]:
    plan, language = _plan_at(lex.dialled(event))
    if lex.is_lookup(event):
        return {"language": language} | {key: say(language, f"phone.{key}") for key in _SAID_BY_THE_FLOW}
    # From here on the language is Lex's, which is English after a failed lookup. Its voice reads no other.
    heard = lex.heard(event)
    if not plan:
        return lex.reply(event, say(heard.language, "phone.not_in_service"), "hang_up")
    if heard.text:
        return _answer(event, plan, heard)
    if heard.silences < _SILENCES:
        return lex.reply(event, say(heard.language, "phone.silence"), "listen")
    return lex.reply(event, say(heard.language, "phone.last_silence"), "hang_up")


def _plan_at(number: str) -> tuple[Plan | None, Language]:
    if (plan := routes.plan_at(number)) and number in (project := get_project(plan.owner)).phone_numbers:
        return plan, plan.language or project.language
    return None, "en"


def _answer(event: dict[str, Any], plan: Plan, heard: lex.Utterance) -> dict[str, Any]:
    number = heard.caller if heard.caller.startswith("+") else None
    sender = Sender(number or heard.call, thread=f"call:{heard.call}", phone=number)
    inbound = intake.Inbound(f"{heard.call}:{heard.turn}", heard.text, sender, language=heard.language)
    try:
        stored = intake.receive(plan, inbound)
    except Problem:
        return _leave(event, plan, heard.language, fallback(heard.language, plan.fallback_text))
    result = inline.answer_now(plan, stored, limits.PHONE_SECONDS)
    if result.answer and not result.taken_over:
        run = runs.run(plan.owner, str(result.answer.run)).read()
        ends = run and any(call.tool == HANG_UP for call in run.tool_calls)
        return lex.reply(event, result.answer.text, "hang_up" if ends else "listen")
    if result.answer and plan.transfer_queue:
        return lex.reply(event, result.answer.text, "transfer", plan.transfer_queue)
    if result.answer or telling.what_follows(plan, result.reason or "timed_out") == "person":
        # Not the agent's words: they promise a person, and none will come on the line.
        goodbye = say(result.language, "phone.message_left" if number else "phone.message_left_no_number")
    else:
        goodbye = fallback(result.language, plan.fallback_text)
    return _leave(event, plan, result.language, goodbye)


def _leave(event: dict[str, Any], plan: Plan, language: Language, goodbye: str) -> dict[str, Any]:
    """`goodbye` is for a caller who cannot be transferred."""
    if plan.transfer_queue:
        return lex.reply(event, say(language, "phone.transfer"), "transfer", plan.transfer_queue)
    return lex.reply(event, goodbye, "hang_up")
