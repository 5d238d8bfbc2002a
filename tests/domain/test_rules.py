import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolroll.domain.access import Caller
from toolroll.domain.collections import AGENTS, CHATS, PROFILES
from toolroll.domain.rules import TurnRequest, is_armed, model_for, routing_for
from toolroll.records.revisions import draft
from toolroll.runs.triage import transfer_names


def make(collection, name="Unnamed", **fields):
    return draft(Caller("project", "user", "owner"), collection, collection.fields(name=name, **fields))


AGENT, OTHER = make(AGENTS, model="gpt-4"), make(AGENTS, model="gpt-5")
PLAIN, CHAT, PROFILE = make(CHATS), make(CHATS, model="gpt-2"), make(PROFILES, model="gpt-3")


@pytest.mark.parametrize(
    ("turn", "armed"),
    [
        (TurnRequest(PLAIN, thread_of=AGENT), True),
        (TurnRequest(PLAIN, named=[OTHER, AGENT]), True),
        (TurnRequest(PLAIN, suggested_by=AGENT), True),
        (TurnRequest(PLAIN), False),
        (TurnRequest(PLAIN, thread_of=OTHER), False),
        (TurnRequest(PLAIN, named=[OTHER]), False),
        (TurnRequest(PLAIN, suggested_by=OTHER), False),
    ],
)
def test_the_gate_opens_only_for_the_agent_that_a_person_chose(turn, armed):
    assert is_armed(AGENT, turn) is armed


@pytest.mark.parametrize(
    ("turn", "model"),
    [
        (TurnRequest(CHAT, PROFILE, thread_of=AGENT, model="gpt-1"), "gpt-1"),
        (TurnRequest(CHAT, PROFILE, thread_of=AGENT), "gpt-4"),
        (TurnRequest(CHAT, PROFILE, suggested_by=AGENT), "gpt-4"),
        (TurnRequest(CHAT, PROFILE, thread_of=OTHER, suggested_by=AGENT), "gpt-4"),
        (TurnRequest(CHAT, PROFILE, named=[AGENT]), "gpt-2"),
        (TurnRequest(PLAIN, PROFILE, named=[AGENT]), "gpt-3"),
        (TurnRequest(PLAIN, named=[AGENT]), "gpt-1"),
    ],
)
def test_the_model_rule(turn, model):
    assert model_for(turn) == model


def test_a_router_is_built_only_for_more_than_one_agent():
    assert [routing_for(n) for n in (0, 1, 2, 128)] == ["none", "direct", "triage", "triage"]


def test_transfer_names_are_transliterated():
    agents = [make(AGENTS, name) for name in ("Billing Agent", "Billing  Agent!", "Café", "客服", "?")]
    assert transfer_names(agents) == [
        f"transfer_{stem}" for stem in ("Billing_Agent", "Billing_Agent_2", "Cafe", "KeFu", "agent")
    ]


clashing = st.sampled_from(["A", "A_2", "A 2", "x" * 55, "x" * 53 + "_2", "x" * 60, "!", "agent"])


@given(st.lists(clashing | st.text(min_size=1, max_size=80).map(lambda name: f"{name}."), max_size=30))
def test_transfer_names_are_always_valid_and_distinct(names):
    transfers = transfer_names([make(AGENTS, name) for name in names])
    assert len(set(transfers)) == len(names)
    assert all(re.fullmatch(r"transfer_[A-Za-z0-9_-]{1,55}", name) for name in transfers)
