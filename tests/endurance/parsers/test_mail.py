from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path

from tests.endurance.parsers import mutation
from toolroll.formats.mail import machines, markup, quotes, reading, reports, writing

THREADS = [
    "Yes, two.\n\nOn Mon, 4 Jan 2027 at 10:02, Shop <help@shop.example>\nwrote:\n"
    "> How many?\n>> Mugs\nBlue.\n> Colour?\n",
    "Gracias\n\n________________\nDe: Shop <help@shop.example>\nEnviado el: lunes, 4 de enero de 2027 10:02\n"
    "Para: Ana\nAsunto: Pedido\n\n¿Cuántas?\n",
    "See below\n---------- Forwarded message ---------\nFrom: A <a@example.com>\nDate: 4.1.2027 10:02\n"
    "Subject: Hi\nTo: b@example.com\n\nWhere is it?\n-- \nAna\n",
]
HTML = (
    "<html><style>p{}</style><p>Where is <a href='https://shop.example/1'>it</a>?<br>"
    "<table><tr><td>1<td>2</table>"
    "<blockquote>On 4 Jan 2027, a@example.com wrote:<pre>Soon\n &amp; safe</pre></blockquote>"
)
BOUNCE = (
    'From: MAILER-DAEMON@example.com\nContent-Type: multipart/report; boundary="b"\n\n--b\n\nFailed\n--b\n'
    "Content-Type: message/delivery-status\n\nAction: failed\nStatus: 5.1.1\n\n--b\n"
    "Content-Type: text/rfc822-headers\n\nMessage-ID: <1@example.com>\n\n--b--\n"
)
WORDS = [
    "=?utf-8?b?w6k=?=",
    "=?utf-7?q?+2AA-?=",
    "=?idna?q?=FF?=",
    "; charset=utf-16",
    "; charset*=x''%FF",
    "\n ",
]
WORDS += [
    "; filename*0*=utf-8''%e2",
    "message/rfc822",
    "multipart/mixed",
    "base64",
    "x-uuencode",
    "> ",
    "Re: ",
]
WORDS += [
    "\nReply-To: a:b@c,<@>;\n",
    "\nFrom: ",
    "\nList-Id: <a>\n",
    "\nAuto-Submitted: ",
    " wrote:\n",
    "\xe9",
]


def samples():
    inner, whole = EmailMessage(), EmailMessage()
    for mail, body in ((inner, THREADS[0]), (whole, THREADS[1])):
        mail["From"], mail["Subject"] = "Añá Díaz <ana@example.com>", "Re: Pedido nº 7"
        mail["Message-ID"], mail["References"] = "<2@example.com>", "<0@example.com> <1@example.com>"
        mail.set_content(body)
    whole.add_alternative(HTML, subtype="html")
    whole.add_attachment(b"%PDF-", maintype="application", subtype="pdf", filename="año.pdf")
    whole.add_attachment(inner)
    for number, part in enumerate(
        each for each in whole.walk() if each.get_content_maintype() == "multipart"
    ):
        part.set_boundary(f"part{number}")
    saved = sorted((Path(__file__).parents[2] / "channels" / "mail").glob("*.eml"))
    raw = [*[bytes(whole)] * 4, bytes(inner), BOUNCE.encode(), *(path.read_bytes() for path in saved)]
    return [each.decode("latin-1") for each in raw]


def test_any_mail_is_read_and_can_be_answered(fuzz):
    def check(raw):
        mail = reading.read(raw)
        repr(mail).encode(), mail.text.encode(), mail.subject.encode(), mail.sender_name.encode()
        machines.author_of(mail, "a@example.com", "shop@example.com", None)
        mail.mailboxes("reply-to"), reports.is_report(mail), reports.refusal_in(mail)
        quotes.beyond(mail.quotes, THREADS).encode(), writing.topic_of(mail.subject)
        if not writing.can_send_to(mail.sender):
            return
        answer = writing.compose(
            sender="help@shop.example",
            to=mail.sender,
            subject=writing.reply_subject(mail.subject),
            text=mail.text,
            references=mail.references,
            in_reply_to=mail.message_id,
            reply_to=None,
            automatic=False,
            attachments=[writing.Attachment(name, "image/png", data) for name, data in mail.attachments],
        )
        again = message_from_bytes(answer, policy=policy.default)
        ours = {"From", "To", "Subject", "Date", "In-Reply-To", "References", "MIME-Version"}
        assert {name for name in again if not name.startswith("Content-")} <= ours
        assert again.get_body().get_content().split() == mail.text.split()
        assert [each.get_content() for each in again.iter_attachments()] == [d for _, d in mail.attachments]

    mails = samples()
    fuzz(lambda c: mutation.text(c, c.choice(mails), WORDS).encode("latin-1", "replace"), check, refusals=())


def test_splitting_off_quotes_loses_no_word(fuzz):
    def check(given):
        words, quoted = quotes.split(given[0], is_reply=given[1])
        assert set(given[0].split()) == set(f"{words} {quotes.beyond(quoted, [])}".split())

    fuzz(lambda c: (mutation.text(c, "".join(c.sample(THREADS, 2)), WORDS), c.random() < 0.5), check, 2, ())


def test_any_markup_becomes_text(fuzz):
    tags = [
        f"<{name}>" for name in ("blockquote", "pre", "a href=http://a", "td", "svg", "frameset", "/p", "!--")
    ]
    fuzz(lambda c: mutation.text(c, HTML, tags), lambda given: markup.as_text(given).encode(), 2, ())
