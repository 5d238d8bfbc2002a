"""Lists are searched as a person types, and filtered before they are cut into pages."""

import pytest


@pytest.mark.parametrize("q", ["jose", "MUÑOZ ", "lukasz", "o'neil", "pepe@", "(202) 555-0100", "5550100"])
def test_a_contact_is_found_without_its_accents_and_by_its_addresses(api, q):
    wanted = api.create(
        "contacts", name="José Łukasz O’Neil Muñoz", email="pepe@example.com", phone="+12025550100"
    )
    api.create("contacts", name="Ana", email="ana@example.com", phone="+12025550199")
    assert api.all("contacts", q=q) == [wanted]


def test_chats_are_filtered_by_what_they_belong_to(api, new_key):
    agent, profile = api.agent(), api.create("profiles")["id"]
    having = {"agent": agent, "profile": profile, "assistant": True}
    chats = {field: api.create("chats", **{field: value}) for field, value in having.items()}
    chats["created_by"] = new_key("clerk").create("chats")
    for field, value in (having | {"created_by": "clerk"}).items():
        assert api.read("chats", limit=1, **{field: value})["items"] == [chats[field]]
