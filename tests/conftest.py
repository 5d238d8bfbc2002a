import gc
import os
import socket
import threading
from contextlib import ExitStack, suppress
from ipaddress import ip_address

import pytest
from hypothesis import settings as hypothesis_settings

from tests.rig import browser as browsers
from tests.rig import provider as scripted
from tests.rig import roles
from tests.rig.client import Api, eventually, ok
from tests.rig.customers import Customers
from tests.rig.dev_server import clean_environment
from tests.rig.loopback import Shop
from tests.rig.roles import Watch
from toolroll.domain.catalog import catalog
from toolroll.local.stack import Stack
from toolroll.providers import chat_dialects, embeddings, embeddings_http, sdk
from toolroll.providers.connection import client
from toolroll.settings import settings
from toolroll.storage import creation, knowledge, parameters, trials
from toolroll.tools import outbound

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

for name in os.environ.keys() - clean_environment().keys():
    del os.environ[name]
os.environ.update(AWS_EC2_METADATA_DISABLED="true", HF_HUB_DISABLE_TELEMETRY="1", no_proxy="127.0.0.1")
# llama.cpp's threads would spin while they wait for each other, on cores that other tests are using.
os.environ["OMP_WAIT_POLICY"] = "PASSIVE"


@pytest.fixture(scope="session", autouse=True)
def no_real_names():
    """Saving an `mcp` entry contacts its server. Only this machine can be found, unless a test says more."""

    def resolve(host, _port):
        with suppress(ValueError):
            if not outbound.is_public(ip_address(address := "127.0.0.1" if host == "localhost" else host)):
                return [address]
        raise socket.gaierror(host)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(outbound, "resolve", resolve)
        yield


@pytest.fixture(scope="session")
def servers():
    with scripted.ScriptedProvider() as provider, Shop() as shop:
        yield provider, shop


@pytest.fixture(scope="session")
def provider_settings(servers):
    provider, shop = servers
    return {
        "OPENAI_BASE_URL": f"{provider.url}/v1",
        "OPENAI_API_KEY": scripted.KEY,
        "TOOLROLL_HOSTED_TOOLS": "true",
        "TOOLROLL_ALLOW_HOSTS": shop.host,
    }


@pytest.fixture(scope="session")
def stack(provider_settings, tmp_path_factory):
    """What `toolroll dev` runs, in this process so that tests can look behind it."""
    os.environ.update(provider_settings)
    # Here all functions share a process, so one's cached key would hide that another may not fetch it.
    parameters.key = parameters.key.__wrapped__
    stack = Stack(tmp_path_factory.mktemp("data"), 0)
    stack.credentials = stack.start()
    stack.watch = Watch(stack.aws)
    server = threading.Thread(target=stack.serve)
    server.start()
    yield stack
    stack.stop()
    server.join()
    client().close()


@pytest.fixture
def provider(servers):
    provider = servers[0]
    yield provider
    violations = provider.violations
    provider.reset()
    embeddings.refusals.clear()
    assert not violations


@pytest.fixture
def shop(servers):
    servers[1].reset()
    return servers[1]


@pytest.fixture
def aws(stack):
    """Every test that uses the API also checks that the template's roles allow what it made them do."""
    stack.watch.reset()
    yield stack.watch
    assert not stack.watch.denied


@pytest.fixture
def connect(stack, aws, provider):
    with ExitStack() as clients:
        opened = []

        def connect(key=None, project=None):
            opened.append(clients.enter_context(Api(stack.url, key, project)))
            return opened[-1]

        yield connect
        # Background steps must not run on into the next test.
        eventually(lambda: stack.drivers.queue.is_empty)
        for jobs in (creation, knowledge, trials):
            eventually(lambda of=jobs: not any(of.open_jobs(api.project) for api in opened if api.project))


@pytest.fixture
def admin(stack, connect):
    return connect(stack.credentials["admin_key"])


@pytest.fixture
def new_project(admin, connect):
    def make(**fields):
        project = ok(admin.post("/v1/projects", json={"name": "Shop"} | fields), 201)
        return connect(project["api_key"], project["id"])

    return make


@pytest.fixture
def api(new_project):
    """The owner of a project of this test's own."""
    return new_project()


@pytest.fixture
def new_key(api, connect):
    def make(user="clerk", **fields):
        return connect(ok(api.post("/v1/keys", json={"user": user} | fields), 201)["api_key"], api.project)

    return make


@pytest.fixture
def configure():
    """Change the operator's settings for one test."""

    def forget():
        for connection in (client, sdk.client):
            if connection.cache_info().currsize:
                connection().close()
        for cached in (settings, catalog, client, sdk.client):
            cached.cache_clear()
        for learned in (chat_dialects.learned, embeddings.refusals, embeddings_http.floats_only):
            learned.clear()

    with pytest.MonkeyPatch.context() as patch:

        def change(**values):
            for name, value in values.items():
                patch.setenv(name, value)
            forget()

        yield change
    forget()


@pytest.fixture
def serve():
    """Start a scripted provider besides the stack's own. Ask for it before `api`, which it must outlast."""
    started = []
    with ExitStack() as running:

        def start(kind):
            started.append(running.enter_context(kind()))
            return started[-1]

        yield start
    assert not [violation for server in started for violation in server.violations]


@pytest.fixture
def http_tool(shop):
    def entry(**fields):
        url = f"{shop.url}/orders/{{id}}"
        return {
            "type": "http",
            "name": "order",
            "description": "An order.",
            "method": "GET",
            "url": url,
        } | fields

    return entry


@pytest.fixture
def new_crm(stack, shop, configure):
    """Start an MCP server that tools may reach."""
    from tests.rig.mcp_server import Crm  # The SDK is slow to import.

    hosts = [shop.host]
    with ExitStack() as running:

        def start(**options):
            crm = running.enter_context(Crm(**options))
            hosts.append(crm.host)
            configure(TOOLROLL_ALLOW_HOSTS=",".join(hosts))
            return crm

        yield start


@pytest.fixture
def crm(new_crm):
    return new_crm()


@pytest.fixture
def customers(api, admin, stack):
    return Customers(api, admin, stack.drivers.queue)


def pytest_addoption(parser):
    parser.addoption(
        "--audit-roles", action="store_true", help="Fail if infra/access.yaml grants what no test used."
    )


def pytest_configure():
    """By default the collector walks all the imported code again and again, for a tenth of the run."""
    gc.set_threshold(50_000, 5, 20)


def pytest_collection_finish():
    gc.freeze()


def pytest_runtest_setup(item):
    if "browser" not in item.fixturenames:
        browsers.close_if_idle()


def pytest_testnodedown(node):
    roles.USED.update(map(tuple, getattr(node, "workeroutput", {}).get("used", [])))


def pytest_unconfigure():
    browsers.close_if_idle()


def pytest_sessionfinish(session):
    if hasattr(session.config, "workeroutput"):
        session.config.workeroutput["used"] = list(roles.USED)
    elif (
        session.config.getoption("--audit-roles")
        and session.exitstatus == 0
        and (unused := roles.unused(roles.USED))
    ):
        print("\nGranted in infra/access.yaml, but never used:", *unused, sep="\n  ")
        session.exitstatus = 1
