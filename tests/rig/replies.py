"""An auto-reply's turn without a channel, for what a test cannot make a channel say."""

from toolroll.domain.collections import CHATS, ChatFields
from toolroll.domain.deadline import Deadline
from toolroll.domain.messages import Transcript
from toolroll.domain.plans import Plan
from toolroll.records import revisions
from toolroll.records.conversation import caller_for
from toolroll.runs.engine import Engine
from toolroll.runs.inputs import inputs_for_plan
from toolroll.runs.prepared import prepare


def reply(plan, *, contact=None, proven=False, writer=None, files=()):
    plan = Plan.model_validate({k: v for k, v in plan.items() if k in Plan.model_fields})
    caller = caller_for(plan.owner, plan.id)
    chat = revisions.draft(caller, CHATS, ChatFields()).model_copy(update={"contact": contact})
    inputs = inputs_for_plan(caller, plan, chat, Transcript, "Hello", proven, writer, files)
    list(Engine(prepare(caller, inputs), plan.id, Deadline(120)).events())
