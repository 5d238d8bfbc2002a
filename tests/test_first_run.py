"""What `make run` does. One test uses the real starter model, and the first time downloads it."""

import json
import shlex
import subprocess
import sys
from contextlib import contextmanager
from itertools import pairwise, takewhile

import httpx2

from tests.rig.client import Api, ok
from tests.rig.dev_server import clean_environment
from tests.rig.provider import call, say
from toolroll.local.template import ROOT


def test_the_starter_model_calls_a_real_tool_and_answers_from_its_result(tmp_path):
    command = [sys.executable, ROOT / "examples/first_run.py", "--port", "0", "--data", tmp_path / "data"]
    with subprocess.Popen(command, env=clean_environment(), stdout=subprocess.PIPE, text=True) as example:
        try:
            shown = "".join(takewhile(lambda line: "still up" not in line, example.stdout))
            curl = shlex.split(next(line for line in example.stdout if line.startswith("curl")))
            headers = dict(value.split(": ") for flag, value in pairwise(curl) if flag == "-H")
            run = httpx2.post(curl[1], headers=headers, json=json.loads(curl[-1]), timeout=300).json()
        finally:
            example.terminate()

    assert "a starter model answers" in shown
    assert 'tool_running      get_order {"number": 1042}' in shown
    assert "shipped" in shown.partition("streaming_results")[2].partition("completed")[0]
    *_, stock, help_desk = (each.partition("completed")[0] for each in shown.split("streaming_results"))
    assert "37" in stock  # from the spreadsheet
    assert "45" in help_desk  # a Spanish question, from an English page
    assert "Source: returns.md https://shop.example.com/help/returns" in shown
    assert "USD" in shown
    assert [each["arguments"] for each in run["tool_calls"]] == [{"number": 1043}]
    assert "packed" in run["output"]


@contextmanager
def make_run(data, settings):
    command = [sys.executable, ROOT / "examples/first_run.py", "--port", "0", "--data", data]
    environment = clean_environment(**settings)
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as example:
        try:
            shown = "".join(takewhile(lambda line: "quickstart.md" not in line, example.stdout))
            credentials = json.loads((data / "credentials.json").read_text())
            api = Api(credentials["url"], credentials["api_key"], credentials["project"])
            yield shown, api
            api.close()
        finally:
            example.terminate()


def test_a_second_run_keeps_what_was_done_to_the_examples(tmp_path, provider, provider_settings):
    provider.always = lambda request: (
        call("get_order", {"number": 1042})
        if "1042" in request["input"][-1].get("content", "")
        else say("Hi")
    )
    with make_run(tmp_path, provider_settings) as (_, api):
        ids = {agent["name"]: agent["id"] for agent in api.all("agents")}
        ok(api.patch(f"/v1/agents/{ids['Order desk']}", json={"instructions": "My own words."}))
        ok(api.delete(f"/v1/agents/{ids['Help desk']}"), 204)
    with make_run(tmp_path, provider_settings) as (shown, api):
        agents = {agent["name"]: agent["instructions"] for agent in api.all("agents")}
    assert (sorted(agents), agents["Order desk"]) == (["Order desk", "Stock desk"], "My own words.")
    assert "shipped" in shown  # The order desk has followed the stand-in shop to its new port.
