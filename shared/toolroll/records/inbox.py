"""The list of customers' chats, and which of them need a person."""

from toolroll.domain.access import Caller
from toolroll.domain.conversation import InboxEntry
from toolroll.domain.paging import Page, Paging
from toolroll.storage import conversations


def list_inbox(caller: Caller, paging: Paging, attention: bool = False) -> Page[InboxEntry]:
    """List customers' chats, newest first. With `attention`, only those that need a person."""

    def wanted(entry: InboxEntry) -> bool:
        return caller.may_see_work_of(*entry.posted_by) and (bool(entry.attention) or not attention)

    return conversations.inbox(caller.project, paging, wanted)
