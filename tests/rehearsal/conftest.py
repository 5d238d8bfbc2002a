"""Run with `--confcutdir tests/rehearsal`: the conftest above this one unsets every TOOLROLL_ variable."""

import os
import shutil

import pytest

from tests.rehearsal.bench import Bench
from tests.rehearsal.cloud import ministack
from tests.rig.provider import ScriptedProvider

collect_ignore_glob = [] if os.environ.get("TOOLROLL_REHEARSAL") else ["*"]


@pytest.fixture(scope="session")
def scripted():
    with ScriptedProvider() as provider:
        yield provider


@pytest.fixture
def provider(scripted):
    yield scripted
    violations = scripted.violations
    scripted.reset()
    assert not violations


@pytest.fixture(scope="session")
def cloud(scripted, tmp_path_factory):
    """ministack, with the template deployed. Each process's log stays in this folder."""
    folder = tmp_path_factory.mktemp("cloud")
    with pytest.MonkeyPatch.context() as patch, ministack(folder) as cloud:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in (cloud.environment | {"no_proxy": "127.0.0.1"}).items():
            patch.setenv(name, value)
        cloud.deploy(scripted.url)
        yield cloud
    for unpacked in folder.glob("ministack-lambda-*"):  # a copy of the layers for each function that ran
        shutil.rmtree(unpacked)


@pytest.fixture(scope="session")
def bench(cloud):
    with Bench(cloud) as bench:
        yield bench
