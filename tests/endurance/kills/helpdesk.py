"""What must hold of customers' chats, their mail and webhooks, and the reports on them."""

from collections import Counter, defaultdict
from decimal import Decimal
from functools import cached_property

from tests.endurance.kills.customers import BOSS, HelpdeskLoad, outbox_of
from tests.endurance.kills.model import UNREAD, tags_in

OUTCOMES = ("solved", "ended_without_a_person", "handed_over", "unanswered", "still_going")


def is_a_reply(message):
    return message["role"] != "user" and not (message["note"] or message["notice"] or message["draft"])


class Helpdesk(HelpdeskLoad):
    def unsettled(self):
        return [entry for entry in self.api.all("inbox") if entry["in_progress"] or entry["drafting"]]

    @cached_property
    def chats(self):
        return [(entry, self.api.all(f"chats/{entry['id']}/messages")) for entry in self.api.all("inbox")]

    @cached_property
    def messages(self):
        return {message["id"]: message for _, messages in self.chats for message in messages}

    @cached_property
    def mails(self):
        """Their texts, by recipient."""
        found = defaultdict(list)
        for mail in outbox_of(self.api):
            found[mail["To"]].append(mail.get_body(["plain"]).get_content())
        return found

    @cached_property
    def questions(self):
        asked = (message for message in self.messages.values() if message["role"] == "user")
        return {tags_in(message["text"])[0]: message for message in asked}

    def check_each_customer_has_one_chat_with_each_message_once_and_in_order(self):
        stored = [[tags_in(m["text"])[0] for m in said if m["role"] == "user"] for _, said in self.chats]
        assert max(Counter(tag for tags in stored for tag in tags).values()) == 1
        assert not [each for each in self.customers if each.tags and each.tags not in stored]

    def check_the_inbox_lists_and_counts_every_chat(self):
        entries, counts = [entry for entry, _ in self.chats], self.api.read("inbox/summary")["counts"]
        assert sorted(each["id"] for each in entries) == sorted(each["id"] for each in self.api.all("chats"))
        assert counts["open"] == len(entries)
        assert counts["attention"] == sum(bool(entry["attention"]) for entry in entries)

    def check_each_message_is_answered_or_is_with_a_person_who_was_mailed(self):
        notices = "".join(self.mails[BOSS])
        for entry, messages in self.chats:
            self.done[f"left as {entry['attention']}"] += bool(entry["attention"])
            assert not entry["attention"] or entry["id"] in notices, entry
            for question in (each for each in messages if each["role"] == "user"):
                later = [each for each in messages[question["position"] :] if is_a_reply(each)]
                answered = any(
                    each["delivery"] == "sent" and (each["role"] == "staff" or each["run"] == question["run"])
                    for each in later
                )
                assert answered or entry["attention"], (entry, messages)
                assert question["not_answered_reason"] or question["run"], (entry, messages)

    def check_the_agent_answers_no_message_twice(self):
        answers = (m for m in self.messages.values() if m["role"] == "assistant" and is_a_reply(m))
        assert max(Counter(tag for each in answers for tag in tags_in(each["text"])).values()) == 1

    def check_no_write_is_made_twice_and_none_goes_unseen(self):
        refunds = self.world.refunds()
        shown = {call["arguments"].get("id") for run in self.api.all("runs") for call in run["tool_calls"]}
        for tag in self.questions.keys() & refunds.keys():
            assert (refunds[tag], tag in shown) == (1, True), self.questions[tag]

    def check_what_staff_and_visitors_were_told_is_stored_once(self):
        by_staff = {id: m for id, m in self.messages.items() if m["role"] == "staff"}
        assert {id: (m["text"], m["note"]) for id, m in by_staff.items()} == {
            id: (post["text"], post["note"]) for id, post in self.posts.items()
        }
        assert {id: self.messages[id]["text"] for id in self.shown} == self.shown
        assert {id: m["rating"] for id, m in self.messages.items() if m["rating"]} == self.ratings

    def check_attachments_are_kept_and_reach_the_model(self):
        answers = {
            m["run"]: m["text"] for m in self.messages.values() if m["role"] == "assistant" and m["run"]
        }
        for tag, attached in self.attached.items():
            [file], run = self.questions[tag]["files"], self.questions[tag]["run"]
            assert self.api.download(file).text.strip() == attached
            assert run not in answers or attached in answers[run] or UNREAD in answers[run]

    def check_a_reply_is_mailed_once_if_it_says_sent_and_nothing_else_is(self):
        for entry, messages in (each for each in self.chats if each[0]["channel"] in ("email", "form")):
            mailed = self.mails[entry["customer"]["address"]]
            for message in (each for each in messages if each["role"] != "user" and not each["notice"]):
                copies = sum(message["text"] in text for text in mailed)
                same = [m["delivery"] for m in messages if m["text"] == message["text"] and is_a_reply(m)]
                assert message["delivery"] not in ("pending", "failed"), message
                assert same.count("sent") <= copies <= same.count("sent") + same.count("unknown"), message

    def check_a_webhook_gets_each_reply_under_one_id_and_nothing_else(self):
        ids = defaultdict(set)
        for request in (each for each in self.world.shop.received if each.path == "/hook"):
            ids[request.json()["data"]["message"]["id"]].add(request.headers["webhook-id"])
        said = [m for entry, messages in self.chats if entry["channel"] == "chat" for m in messages]
        assert {len(each) for each in ids.values()} == {1}
        assert ids.keys() >= {m["id"] for m in said if m["delivery"] == "sent"}
        assert ids.keys() <= {m["id"] for m in said if is_a_reply(m) or m["notice"]}
        assert not [m for m in said if m["delivery"] in ("pending", "failed", "unknown")]

    def check_the_report_adds_up_to_the_conversations(self):
        total, replied = self.api.read("reports")["total"], 0
        for _, messages in self.chats:
            replied += any(is_a_reply(each) and each["delivery"] == "sent" for each in messages)
        assert total["conversations"] == sum(total[name] for name in OUTCOMES) == len(self.chats)
        assert total["first_reply"]["count"] == replied
        assert Counter(total["ratings"]) == Counter(self.ratings.values())
        rows = [row for row in self.api.all("usage", **self.world.period) if row["plan"]]
        assert Decimal(total["cost_usd"]) == sum(Decimal(row["cost_usd"]) for row in rows)

    def check_each_question_that_went_unanswered_is_one_gap(self):
        answers = [m for m in self.messages.values() if m["role"] == "assistant" and m["run"]]
        asked = {m["run"] for m in self.questions.values()}
        unknown = {m["run"] for m in answers if m["run"] in asked and "do not know" in m["text"]}
        handed_over = {
            run["id"]
            for run in self.api.all("runs", status="completed")
            if run["id"] in asked and any(call["tool"] == "ask_for_a_person" for call in run["tool_calls"])
        }
        expected = len(unknown | handed_over | {m["run"] for m in answers if m["rating"] == "bad"})
        gaps = self.api.read("gaps")
        listed = sum(gap["count"] for gap in gaps["items"])
        assert listed == expected or (listed < expected and not gaps["complete"])
