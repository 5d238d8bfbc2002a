"""The provider under the load. It does what a message's cues say, and answers with the tags that it was sent.

Each call is given token counts that no other has, so that its ledger row can be found.
"""

import json
import re
import time
from dataclasses import replace
from itertools import count

from tests.rig.provider import ScriptedProvider, call, names_of, refuse, say

UNREAD = "an unread file"  # On a busy machine, reading an attachment can pass its time limit.
_numbers = count(1)


def new_tag():
    """A word that is used once, and that no stemmer or search takes for another."""
    return f"tag{next(_numbers):06}x"


def tags_in(text):
    return list(dict.fromkeys(re.findall(r"tag\d{6}x", text)))


class Slowly:
    """In place of a step's `resume`, so that kills fall within answers."""

    def wait(self, _):
        time.sleep(0.02)


class Model(ScriptedProvider):
    def __init__(self):
        super().__init__()
        self.always, self._serials = self._decide, count(1)
        self.counted, self.refused = set(), []  # the (input, output) tokens of each answer; the others

    def answer(self, received, exchange):
        if len(received.body) == int(received.headers["content-length"]):  # Else its sender was killed.
            super().answer(received, exchange)

    def _decide(self, request):
        items = request["input"]
        last = max(index for index, item in enumerate(items) if item.get("role") == "user")
        question = json.dumps(items[last]["content"])
        results = "".join(str(item.get("output", "")) for item in items[last:])
        if "[refuse]" in question:
            self.refused.append(question)
            return refuse(400, "invalid_request_error")
        if not results and (cue := re.search(r"\[call (\w+) ?(\w*)=?(\w*)\]", question)):
            tool, name, value = cue.groups()
            if tool in names_of(request):
                return call(tool, {name: value} if name else {})
        opening = "I do not know about" if "[unknown]" in question else "Here is all about"
        opening += f" {UNREAD}" * ("took too long to read" in question)
        return say(f"{opening} {' '.join(tags_in(question + results))} and no more.", resume=Slowly())

    def _stream(self, step, exchange):
        thousands, rest = divmod(next(self._serials), 500)
        self.counted.add(usage := (100 + thousands, 1 + rest))
        return super()._stream(replace(step, usage=usage), exchange)

    def embedding_reply(self, vectors, _):
        self.counted.add((tokens := next(self._serials), 0))
        return super().embedding_reply(vectors, tokens)
