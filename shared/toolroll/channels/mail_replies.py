"""Sending an answer by mail, for the e-mail channel and the form."""

from toolroll.domain.conversation import Outgoing
from toolroll.domain.plans import Plan
from toolroll.formats.mail import writing
from toolroll.helpdesk.mailing import Sent, send_mail
from toolroll.helpdesk.transaction import ConversationTransaction
from toolroll.records import signing
from toolroll.settings import settings
from toolroll.storage import routes


def send(conversation: ConversationTransaction, plan: Plan, outgoing: Outgoing) -> Sent:
    path, domain = conversation.state.return_path, settings().mail_domain
    if path.to.endswith(f"@{domain}") or writing.is_unattended(path.to):
        return Sent("failed")
    if routes.blocked(plan.owner, path.to).read():
        return Sent("failed")
    # SES replaces Message-ID, so an id of our own rides in References.
    token = f"{signing.token_for(plan, conversation.chat.id, path.to)}@{domain}"
    references = [token, *(each for each in path.references if each != token)]
    subject = writing.reply_subject(path.subject or "Your message")
    return send_mail(
        conversation, plan, outgoing, path.model_copy(update={"subject": subject, "references": references})
    )
