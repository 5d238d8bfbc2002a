"""People's side of auto-reply: what needs them, and writing to a customer."""

from typing import NoReturn

from toolroll.documents.access import Caller
from toolroll.documents.collections import CHATS
from toolroll.documents.conversation import InboxEntry, StaffPost
from toolroll.documents.messages import Message
from toolroll.documents.paging import Page, Paging
from toolroll.documents.problems import Problem, not_found
from toolroll.records import rights
from toolroll.records.desk import ChatGone, Desk, at_desk
from toolroll.storage import conversations, queue, receipts, routes, table
from toolroll.storage.chats import ChatStore
from toolroll.storage.receipts import AlreadyDone, Receipt


def list_inbox(caller: Caller, paging: Paging, attention: bool = False) -> Page[InboxEntry]:
    """List customers' chats, newest first. With `attention`, only those that need a person."""

    def wanted(entry: InboxEntry) -> bool:
        return caller.may_see_work_of(*entry.posted_by) and (bool(entry.attention) or not attention)

    return conversations.inbox(caller.project, paging, wanted)


def post_message(caller: Caller, id: str, post: StaffPost, receipt: Receipt | None = None) -> Message:
    chat = rights.own(CHATS, rights.for_reading(caller, CHATS, id))

    def write(desk: Desk) -> Message:
        if receipt and receipt.slot.read():
            raise AlreadyDone(receipt.slot)
        _require_a_way_out(desk)
        draft = desk.state.draft
        if post.draft and (not draft or draft.id != post.draft):
            raise Problem(409, "That draft has been sent or replaced.", "Read the chat again.", field="draft")
        if draft:
            desk.mark(draft.position, delivery="approved" if post.draft else "discarded")
        if not post.draft:
            desk.take_over()
            desk.leave_unanswered("taken_over")
            desk.writes.append(table.delete(desk.store.holder.key))  # An agent that is still writing stops.
        message = desk.send("staff", post.text or (draft.text if draft else ""), user=caller.user)
        desk.remember("", message.text)
        desk.set(draft=None, attention=None)
        desk.writes += receipts.claims(receipt, str(desk.state.transcript.length))
        return message

    try:
        message = (
            at_desk(caller.project, id, write, caller) if chat.plan else _refuse("This chat has no channel.")
        )
    except AlreadyDone as done:
        message = ChatStore(caller.project, id).messages_from(int(done.made()), 1)[0]
    except ChatGone:
        raise not_found("chat", id) from None
    if message.delivery == "pending":
        queue.wake(caller.project, id)
    return message


def unblock_address(caller: Caller, address: str) -> None:
    caller.require_owner("unblock addresses")
    not_blocked = Problem(404, "This address is not blocked.", "Check its spelling.")
    table.commit(table.delete(routes.blocked(caller.project, address).key, table.PRESENT, not_blocked))


def _require_a_way_out(desk: Desk) -> None:
    if not desk.plan:
        _refuse("This chat's plan has been deleted.")
    if desk.plan.channel == "phone":
        _refuse("A phone call cannot be written to.")
    to = desk.state.return_path.to
    if desk.plan.is_mail and (why := routes.blocked(desk.chat.owner, to).read()):
        remedy = f"Reach the customer another way, or DELETE /v1/blocked-addresses/{to} first."
        raise Problem(409, f"{to} is not written to, since a mail to it drew a {why}.", remedy)


def _refuse(why: str) -> NoReturn:
    raise Problem(409, why, "Reach the customer another way, or use POST /v1/runs to talk to a model.")
