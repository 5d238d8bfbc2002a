"""`kill -9` again and again, under every kind of work at once. `kills/` has the work and its invariants."""

import io
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, redirect_stdout

import pytest

from tests.endurance.kills import applying, erasure, helpdesk, knowledge, records, runs, trials
from tests.endurance.kills.model import Model
from tests.endurance.kills.money import Money
from tests.endurance.kills.server import Server
from tests.endurance.kills.work import World
from tests.rig.loopback import Shop

KINDS = [
    records.Records,
    runs.Runs,
    knowledge.Knowledge,
    trials.Trials,
    helpdesk.Helpdesk,
    erasure.Erasure,
    applying.Applying,
]
SETTLING_SECONDS = 300


@pytest.fixture
def world(tmp_path, seed):
    with ExitStack() as running:
        model, shop, site = (running.enter_context(kind()) for kind in (Model, Shop, Shop))
        settings = model.settings | {"TOOLROLL_ALLOW_HOSTS": f"{shop.host},{site.host}"}
        server = running.enter_context(Server(tmp_path, **settings, POWERTOOLS_LOG_LEVEL="ERROR"))
        yield (world := World(server, model, shop, site, seed))
        for client in world.clients:
            client.close()
    assert not model.violations


def kill_repeatedly(server, kills, chance):
    """Paced by answered requests, so that a slow machine does as much between two kills as a quick one."""
    for _ in range(kills):
        if (
            chance.random() < 0.1 and not server.is_up.is_set()
        ):  # While it is taking up what the last kill left.
            server.launch()
            time.sleep(chance.uniform(0, server.seconds_to_start))
        else:
            if not server.is_up.is_set():
                server.start()
            most = chance.choice([80] * 5 + [400])  # Now and then, enough for an `apply` to get far.
            enough, give_up = server.answered + chance.randint(5, most), time.monotonic() + 20
            while server.answered < enough and time.monotonic() < give_up:
                time.sleep(0.01)
            time.sleep(chance.uniform(0, 0.05))
        server.kill()
    server.start()


def test_nothing_is_lost_done_twice_or_left_waiting(world, request, subtests):
    kills, began = request.config.getoption("--kills"), time.monotonic()
    works = [kind(world) for kind in KINDS]
    with redirect_stdout(io.StringIO()), ThreadPoolExecutor(sum(work.threads for work in works)) as pool:
        for work in [each for each in works for _ in range(each.threads)]:
            pool.submit(work.keep_going)
        try:
            kill_repeatedly(world.server, kills, random.Random(world.seed))
        finally:
            world.stopping.set()
    print(f"{kills} kills and {world.server.answered} requests in {time.monotonic() - began:.0f} s")

    give_up = time.monotonic() + SETTLING_SECONDS
    for work in (works := [*works, Money(world, kills)]):
        with subtests.test(f"{type(work).__name__} settles"):
            while left := work.unsettled():
                assert time.monotonic() < give_up, left
                time.sleep(1)
    print(f"Settled after {time.monotonic() - began:.0f} s")
    world.server.kill()  # What is checked is then what was stored.
    world.server.start()

    # Money comes first, since the others' searches make calls.
    for work in works[::-1]:
        for invariant in work.invariants():
            with subtests.test(f"{type(work).__name__}.{invariant.__name__}"):
                invariant()
        print(type(work).__name__, dict(+work.done))
    logged = world.server.log.read_text().splitlines()
    assert not [line for line in logged if line.startswith("ERROR")]
