"""The chat channel: the user's own backend passes messages in, and its API key proves who sent them."""

import json

from pydantic import Field

from toolroll.channels import intake
from toolroll.channels.senders import Sender
from toolroll.documents.access import Caller, forbidden
from toolroll.documents.base import Document, Name
from toolroll.documents.collections import Email
from toolroll.documents.conversation import CustomerText, ReturnPath
from toolroll.documents.plans import PLANS
from toolroll.documents.problems import not_found
from toolroll.storage import records


class ChatMessage(Document):
    contact: Name = Field(description="Your own id for the person.")
    message_id: Name = Field(description="Your own id for the message. A repeat is stored once.")
    text: CustomerText
    name: Name | None = None
    email: Email | None = Field(None, description="Only one that you have verified: `bind` will trust it.")


class Accepted(Document):
    chat: str


def receive(caller: Caller, plan_id: str, given: ChatMessage) -> Accepted:
    plan = records.record(PLANS, caller.project, plan_id).read()
    if not plan or plan.channel != "chat":
        raise not_found("plan", plan_id)
    if not caller.may_use(plan.agent):
        raise forbidden("This key is confined to other agents.")
    who = given.contact
    sender = Sender(who, proven=True, thread=who, external_id=who, name=given.name or "", email=given.email)
    inbound = intake.Inbound(
        json.dumps([who, given.message_id]),
        given.text,
        sender,
        return_path=ReturnPath(to=who),
        posted_by=None if caller.agents is None else caller.user,
    )
    return Accepted(chat=intake.receive(plan, inbound).chat)
