"""Writing the draft that a member of staff asked for. The gate is shut, so asking twice changes nothing."""

from dataclasses import replace
from itertools import islice

from toolroll.domain import limits
from toolroll.domain.base import cut
from toolroll.domain.conversation import DraftRequest
from toolroll.domain.deadline import Deadline
from toolroll.domain.messages import Message
from toolroll.domain.problems import Failure
from toolroll.domain.runs import StoredRun
from toolroll.helpdesk.answering import carry_out, prepare_for
from toolroll.helpdesk.outcomes import RetryLater, add_draft, has_an_answer
from toolroll.records.conversation import ConversationTransaction, update_conversation
from toolroll.runs.active_run import ActiveRun

_ASKING = (
    "[This is not from the customer. A member of staff asks you to write the next reply to them, which they "
    "will check and send. Give only that reply, in the customer's language. The customer last wrote:]\n\n"
)
_LOOKED_AT = 50


def write_draft(project: str, chat: str) -> None:
    """One attempt: whoever asked is watching, and can ask again."""
    if not (active := update_conversation(project, chat, _begin)):
        return

    def end(conversation: ConversationTransaction, run: StoredRun) -> None:
        conversation.writes.append(active.save(run))
        if conversation.holder == run.id:
            conversation.end_lease()
        if not (asked := conversation.state.draft_request) or asked.run != run.id:
            return  # Somebody has answered or closed the chat meanwhile.
        is_written = has_an_answer(conversation, run)
        _ended(conversation, None if is_written else run.error.code if run.error else "empty_answer")
        if is_written and add_draft(conversation, run, active.engine.progress.answer, asked.through):
            conversation.move("suggested")

    carry_out(active, end)


def _begin(conversation: ConversationTransaction) -> ActiveRun | None:
    if not (asked := conversation.state.draft_request):
        return None
    if conversation.holder:
        raise RetryLater(1)
    if asked.run:  # Its process died.
        _ended(conversation, "interrupted")
        return None
    try:
        active = _run_for(conversation, asked)
    except Failure as failure:
        _ended(conversation, failure.code)
        return None
    conversation.set(draft_request=asked.model_copy(update={"run": active.id}))
    conversation.writes += active.beginning(RetryLater(1))
    conversation.trace(active.id)
    return active


def _run_for(conversation: ConversationTransaction, asked: DraftRequest) -> ActiveRun:
    state, shut = conversation.state, {"mode": "draft", "armed": False, "escalate_to": None}
    latest = islice(conversation.store.latest_messages(), _LOOKED_AT)
    theirs = [_without_a_virus(each) for each in latest if each.role == "user"][:3][::-1]
    words = "\n\n".join(filter(None, (part for m in theirs for part in (m.subject, m.text, m.quoted))))
    prepared = conversation.plan and prepare_for(
        conversation,
        conversation.plan.model_copy(update=shut),
        _ASKING + cut(words, limits.HISTORY_BYTES),
        theirs,
        state.customer.proven,
        state.proven_email,
    )
    if not prepared:
        raise Failure("agent_unavailable", "The plan or its agent is gone.")
    # A person chose it, so it writes even if the gate withholds all of its tools.
    chosen = [replace(each, eligible=True) for each in prepared.candidates]
    return ActiveRun(replace(prepared, candidates=chosen), asked.user, Deadline(limits.REPLY_SECONDS))


def _without_a_virus(message: Message) -> Message:
    """Its files were not kept, but the text of a mail that was attached to it is among what it quotes."""
    return message.model_copy(update={"quoted": None}) if message.not_answered_reason == "virus" else message


def _ended(conversation: ConversationTransaction, error: str | None) -> None:
    conversation.set(draft_request=None, drafting_error=error)
