import pytest

from tests.rig.client import ok, refused


def parse(api, text, format="yaml"):
    return api.post("/v1/studio/parse", json={"format": format, "text": text})


def test_a_record_is_written_without_its_read_only_fields_and_reads_back(api):
    plan = api.create(
        "plans", channel="widget", agent=api.agent(), origins=["https://shop.example"], name="007"
    )
    written = ok(api.post("/v1/studio/format", json={"collection": "plans", "record": plan}))
    assert {"id", "revision", "address", "via"}.isdisjoint(written["fields"])
    assert {"name", "from", "channel"} <= written["fields"].keys()
    assert written["sticky"] == ["secret_version", "acknowledge"]
    assert ok(parse(api, written["yaml"]))["document"] == written["fields"]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("yaml", "# A note\nname: ñ 🫖\ntools:\n- type: http\n  port: 22\n"),
        ("json", '{\n\t"name": "ñ 🫖",\n\t"tools": [\n\t\t{"type": "http",\n\t\t"port": 22}]}'),
    ],
)
def test_each_field_comes_with_its_line(api, format, text):
    assert ok(parse(api, text, format)) == {
        "document": {"name": "ñ 🫖", "tools": [{"type": "http", "port": 22}]},
        "lines": {"name": 2, "tools": 3, "tools[0]": 4, "tools[0].type": 4, "tools[0].port": 5},
    }


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("yaml", "name: a\nname: b"),
        ("yaml", "name: a\n\tnotes: b"),
        ("yaml", 'name: a\nnotes: "\\ud800"'),
        ("yaml", 'name: a\nnotes: "\\U99999999"'),
        ("yaml", "name: a\nnotes: pasted\x0bfrom a word processor"),
        ("json", '{"name": "a",\n"name": "b"}'),
        ("json", '{"name": "a",\n}'),
    ],
)
def test_a_syntax_fault_or_a_repeated_key_names_its_line(api, format, text):
    assert refused(parse(api, text, format), 400)["line"] == 2


def test_a_text_that_no_document_could_fill_is_refused(api):
    assert refused(parse(api, "- 0\n" * 200_000), 422, "text")["code"] == "too_long"
