"""Run with `--confcutdir tests/rehearsal`: the conftest above this one unsets every TOOLROLL_ variable."""

import os
import shutil
from functools import cache

import pytest

from tests.rehearsal.cloud import Cloud, ministack
from tests.rehearsal.customers import Customers
from tests.rehearsal.guards import Bedrock, Outbox, Partitions
from tests.rehearsal.lambdas import Lambdas
from tests.rehearsal.stacks import Stack
from tests.rig.chat import ScriptedChat
from tests.rig.client import Api
from tests.rig.loopback import Shop
from tests.rig.provider import KEY, ScriptedProvider

collect_ignore_glob = [] if os.environ.get("TOOLROLL_REHEARSAL") else ["*"]


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name == "test_coverage.py")  # It judges the others.


def pytest_terminal_summary(terminalreporter):
    for report in terminalreporter.getreports("passed") + terminalreporter.getreports("failed"):
        for name, value in report.user_properties:
            terminalreporter.write_line(f"{name}: {value}")


@pytest.fixture(scope="session")
def lambdas(tmp_path_factory):
    """With ministack running. Each process's log stays in the cloud's folder."""
    cloud = Cloud(tmp_path_factory.mktemp("cloud"))
    with pytest.MonkeyPatch.context() as patch, Lambdas(cloud) as lambdas:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in (cloud.environment | {"no_proxy": "127.0.0.1"}).items():
            patch.setenv(name, value)
        with ministack(cloud, lambdas.settings_for(["responses", "chat", "bedrock", "upgraded"])):
            yield lambdas
    shutil.rmtree(cloud.folder / "unzipped", ignore_errors=True)


@pytest.fixture(scope="session")
def guards(lambdas):
    with Partitions(lambdas) as partitions, Bedrock(lambdas) as bedrock, Outbox(lambdas) as outbox:
        guards = {"DYNAMODB": partitions, "BEDROCK_RUNTIME": bedrock, "SESV2": outbox}
        lambdas.endpoints = {f"AWS_ENDPOINT_URL_{service}": each.url for service, each in guards.items()}
        yield guards


@pytest.fixture(scope="session")
def providers(guards):
    with ScriptedProvider() as responses, ScriptedChat() as chat:
        yield {"responses": responses, "chat": chat, "bedrock": guards["BEDROCK_RUNTIME"]}


@pytest.fixture(scope="session")
def shop():
    with Shop() as shop:
        yield shop


@pytest.fixture(scope="session")
def stack_for(lambdas, providers, shop):
    @cache
    def deployed(wire):
        """With the variables and parameters that docs/aws.md gives for this kind of provider."""
        parameters, shell = {"AllowHosts": shop.host}, {}
        if wire != "responses":
            shell["TOOLROLL_PROVIDER_API"] = wire
        if wire != "bedrock":
            shell["OPENAI_API_KEY"], parameters["ProviderBaseUrl"] = KEY, f"{providers[wire].url}/v1"
        parameters |= {"HostedTools": "true"} if wire == "responses" else {}
        parameters |= {"EmbeddingModel": "text-embedding-3-large"} if wire == "chat" else {}
        stack = Stack(lambdas.cloud, lambdas, wire)
        stack.create(parameters, shell)
        return stack

    return deployed


@pytest.fixture
def wire():
    return "responses"


@pytest.fixture
def stack(stack_for, wire):
    return stack_for(wire)


@pytest.fixture
def provider(providers, wire, lambdas, guards):
    """Also fails a test in which a function crashed or was refused, even in the background."""
    yield providers[wire]
    lists = [providers[wire].violations, lambdas.crashes, *(each.denied for each in guards.values())]
    faults = [fault for each in lists for fault in each]
    for each in lists:
        each.clear()
    providers[wire].reset()
    assert not faults


@pytest.fixture
def outbox(guards):
    guards["SESV2"].sent.clear()
    return guards["SESV2"].sent


@pytest.fixture
def admin(stack):
    with Api(stack.url, stack.admin_key) as admin:
        yield admin


@pytest.fixture
def api(stack, provider):
    with stack.new_project() as api:
        yield api


@pytest.fixture
def customers(stack, api, admin):
    return Customers(stack, api, admin)
