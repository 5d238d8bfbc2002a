"""What staff do in a customer's chat: write, send or discard a draft, and lift a block."""

from typing import NoReturn

from toolroll.domain.access import Caller
from toolroll.domain.collections import CHATS
from toolroll.domain.conversation import StaffPost
from toolroll.domain.messages import Message
from toolroll.domain.problems import Problem, not_found
from toolroll.helpdesk.transaction import ChatGone, ConversationTransaction, update_conversation
from toolroll.records import rights
from toolroll.storage import idempotency, queue, routes, table
from toolroll.storage.chats import ChatStore
from toolroll.storage.idempotency import AlreadyDone, IdempotencyKey


def post_message(
    caller: Caller, id: str, post: StaffPost, idempotency_key: IdempotencyKey | None = None
) -> Message:
    chat = rights.own(CHATS, rights.for_reading(caller, CHATS, id))

    def write(conversation: ConversationTransaction) -> Message:
        if idempotency_key and idempotency_key.slot.read():
            raise AlreadyDone(idempotency_key.slot)
        _require_a_way_out(conversation)
        draft = conversation.state.draft
        if post.draft and (not draft or draft.id != post.draft):
            raise _draft_gone()
        if draft:
            conversation.mark(draft.position, delivery="approved" if post.draft else "discarded")
        if not post.draft:
            conversation.take_over()
            conversation.leave_unanswered("taken_over")
            conversation.writes.append(
                table.delete(conversation.store.holder.key)
            )  # An agent that is still writing stops.
        message = conversation.send("staff", post.text or (draft.text if draft else ""), user=caller.user)
        conversation.remember("", message.text)
        conversation.set(draft=None, attention=None)
        conversation.writes += idempotency.claims(idempotency_key, str(conversation.state.transcript.length))
        return message

    try:
        message = (
            update_conversation(caller.project, id, write, caller)
            if chat.plan
            else _refuse("This chat has no channel.")
        )
    except AlreadyDone as done:
        message = ChatStore(caller.project, id).messages_from(int(done.made()), 1)[0]
    except ChatGone:
        raise not_found("chat", id) from None
    if message.delivery == "pending":
        queue.wake(caller.project, id)
    return message


def discard_draft(caller: Caller, id: str, draft_id: str) -> None:
    chat = rights.own(CHATS, rights.for_reading(caller, CHATS, id))

    def discard(conversation: ConversationTransaction) -> None:
        draft, attention = conversation.state.draft, conversation.state.attention
        if not draft or draft.id != draft_id:
            raise _draft_gone()
        conversation.mark(draft.position, delivery="discarded")
        # Whatever has needed a person since the draft still does.
        conversation.set(draft=None, attention=None if attention == "draft" else attention)

    if not chat.plan:
        raise _draft_gone()
    try:
        update_conversation(caller.project, id, discard, caller)
    except ChatGone:
        raise not_found("chat", id) from None


def unblock_address(caller: Caller, address: str) -> None:
    caller.require_owner("unblock addresses")
    not_blocked = Problem(404, "This address is not blocked.", "Check its spelling.")
    table.commit(table.delete(routes.blocked(caller.project, address).key, table.PRESENT, not_blocked))


def _draft_gone() -> Problem:
    detail = "That draft has been sent or replaced."
    return Problem(409, detail, "Read the chat again.", field="draft", code="draft_gone")


def _require_a_way_out(conversation: ConversationTransaction) -> None:
    if not conversation.plan:
        _refuse("This chat's plan has been deleted.")
    if conversation.plan.traits.medium == "call":
        _refuse("A phone call cannot be written to.")
    to = conversation.state.return_path.to
    if conversation.plan.is_mail and (why := routes.blocked(conversation.chat.owner, to).read()):
        remedy = f"Reach the customer another way, or DELETE /v1/blocked-addresses/{to} first."
        raise Problem(
            409,
            f"{to} is not written to, since a mail to it drew a {why}.",
            remedy,
            code="address_blocked",
            params={"address": to},
        )


def _refuse(why: str) -> NoReturn:
    raise Problem(
        409,
        why,
        "Reach the customer another way, or use POST /v1/runs to talk to a model.",
        code="cannot_reply",
    )
