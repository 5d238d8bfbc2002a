import json
import os
import signal
import subprocess
import sys
import sysconfig
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from textwrap import indent

import pydantic_monty
import pytest

from toolroll.domain import limits
from toolroll.domain.deadline import Deadline
from toolroll.domain.problems import Failure
from toolroll.sandbox import run


def call(code, arguments=None, deadline=None, **host):
    values = {"project_id": "p1", "user_id": "ann"}
    return run.call(code, "f", arguments or {}, values=values, host=host, deadline=deadline or Deadline(60))


def do(body, **options):
    return call(f"def f():\n{indent(body, '    ')}", **options)


def failure(body, **options):
    with pytest.raises(Failure) as caught:
        do(body, **options)
    return caught.value


def catching(expression):
    return f"try:\n    {expression}\nexcept Exception as error:\n    return repr(error)"


def save_file(name: str, text: str) -> str:
    return f"{name}={text}"


def test_a_function_gets_its_arguments_and_the_callers_ids():
    code = "def f(a, b=2):\n    return f'{a} {b} {project_id} {user_id}'  # no final newline"
    assert call(code, {"a": "'é"}) == "'é 2 p1 ann"


def test_an_async_function_is_awaited():
    assert call("import asyncio\nasync def f():\n    await asyncio.sleep(0.01)\n    return 1") == "1"


def test_a_main_block_does_not_run():
    assert call("def f(): return 1\nif __name__ == '__main__':\n    1 / 0") == "1"


def test_only_a_public_function_can_be_called():
    with pytest.raises(Failure, match="no function '_f'"):
        run.call("def _f(): ...", "_f", {}, values={}, host={}, deadline=Deadline(60))


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("None", ""),
        ("False", "false"),
        ("{'é': (1, 2.5, None), 3: {4}}", '{"é": [1, 2.5, null], "3": [4]}'),
        ("[Decimal('1.10'), datetime(2030, 1, 2, 3, 4)]", '["1.10", "2030-01-02T03:04:00"]'),
        ("{date(2030, 1, 2): b'a'}", '{"2030-01-02": "a"}'),
        ("[Point(1)]", '[{"x": 1}]'),
        ("[float('nan')]", '["NaN"]'),
    ],
)
def test_a_result_comes_back_as_text(expression, text):
    code = "from decimal import Decimal\nfrom datetime import date, datetime\n"
    code += "from dataclasses import dataclass\n@dataclass\nclass Point:\n    x: int\n"
    assert call(f"{code}def f(): return {expression}") == text


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("a = []\nfor _ in range(60): a = [a, a]\nreturn a", "too large"),
        ("a = []\nfor _ in range(60): a = [a, a]\nsave_file('a', a)", "too large"),
        ("return ['a' * 1_000_000] * 1000", "too large"),
        ("return b'\\xff'", "JSON"),
        ("return 10**5000", "JSON"),
    ],
)
def test_a_value_that_cannot_be_written_out_is_refused(body, said):
    assert said in str(failure(body, save_file=save_file))


def test_an_error_names_the_exception_and_its_innermost_line():
    with pytest.raises(Failure) as caught:
        call("def _g():\n    return {}['k']\ndef f():\n    return _g()")
    assert str(caught.value).startswith("The plugin failed at line 2. KeyError: ")


def test_there_are_no_files_environment_or_sockets(tmp_path, monkeypatch):
    (tmp_path / "note").write_text("private")
    monkeypatch.setenv("NOTE", "private")
    assert "PermissionError" in str(failure(f"return open('{tmp_path}/note').read()"))
    assert "not supported" in str(failure("import os\nreturn os.getenv('NOTE')"))
    assert "ModuleNotFoundError" in str(failure("import socket"))


@pytest.mark.parametrize(
    "body",
    [
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "import time\ntime.sleep(1000)",
        "import time\nwhile True: time.sleep(0.1)",
        "x = 7 ** 30_000_000\nreturn x * x // (x + 1) > 0",
    ],
)
def test_time_is_limited(body, monkeypatch):
    monkeypatch.setattr(limits, "PLUGIN_SECONDS", 0.3)
    error = failure(body)
    assert (error.code, "TimeoutError" in str(error)) == ("timed_out", True)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return 'a' * 10**9", "MemoryError"),
        ("a = []\nwhile True: a.append('a' * 100_000 + str(len(a)))", "MemoryError"),
        ("return f()", "RecursionError"),
        ("while True: print('a' * 1000)", "may print at most"),
    ],
)
def test_memory_recursion_and_printing_are_limited(body, said, capfd):
    assert said in str(failure(body))
    assert tuple(capfd.readouterr()) == ("", "")


def test_host_calls_are_counted_even_if_the_refusal_is_caught():
    made = []
    body = "for _ in range(150):\n    try: fetch()\n    except Exception as e: said = str(e)\nreturn said"
    assert "at most 100" in do(body, fetch=lambda: made.append(1))
    assert len(made) == limits.PLUGIN_HOST_CALLS


def test_a_host_function_runs_with_the_callers_context():
    caller = ContextVar("caller")
    caller.set("ann")
    assert do("return fetch()", fetch=lambda: caller.get()) == "ann"


def test_a_failure_of_the_host_can_be_caught_with_its_message():
    def fetch():
        raise Failure("unreachable", "No answer.")

    assert do(catching("fetch()"), fetch=fetch) == "RuntimeError('No answer.')"


def test_a_bug_in_the_host_shows_nothing_of_itself():
    def fetch():
        raise TypeError("table toolroll-prod")

    assert do(catching("fetch()"), fetch=fetch) == "RuntimeError('fetch() failed unexpectedly.')"


@pytest.mark.parametrize("arguments", ["'a'", "'a', 'b', 'c'", "'a', body='b'", "'a', 1", "'a', text=b'b'"])
def test_wrong_arguments_to_the_host_are_a_type_error(arguments):
    told = do(catching(f"save_file({arguments})"), save_file=save_file)
    assert told.startswith("TypeError")
    assert "save_file()" in told


def test_a_host_function_may_take_any_number_of_typed_arguments():
    def save_contact(*tags: str, **fields: str | None):
        return [tags, fields]

    assert json.loads(do("return save_contact('a', b=None)", save_contact=save_contact)) == [
        ["a"],
        {"b": None},
    ]
    assert "argument 'b'" in str(failure("save_contact(b=1)", save_contact=save_contact))


@pytest.mark.parametrize(("name", "permission"), run.PERMISSIONS.items())
def test_a_host_function_that_was_not_given_names_its_permission(name, permission):
    assert f"`{permission}`" in str(failure(f"{name}('a')"))


def test_no_host_function_starts_after_the_deadline(monkeypatch):
    deadline, release, ended, made = Deadline(60), threading.Event(), threading.Event(), []
    worker = run.worker

    @contextmanager
    def watched():
        with worker() as session:
            yield session
        ended.set()

    def fetch():
        made.append(1)
        deadline.stop(Failure("cancelled", "Cancelled."))
        release.wait()

    monkeypatch.setattr(run, "worker", watched)
    error = failure(
        "for _ in range(3):\n    try: fetch()\n    except Exception: pass", fetch=fetch, deadline=deadline
    )
    assert ended.wait(60)
    release.set()
    assert (error.code, made) == ("cancelled", [1])


def test_calls_from_many_threads_share_nothing():
    code = "seen = []\ndef f(n):\n    seen.append(n)\n    return seen"
    with ThreadPoolExecutor(8) as threads:
        results = list(threads.map(lambda n: call(code, {"n": n}), range(32)))
    assert results == [f"[{n}]" for n in range(32)]


def test_a_crashed_worker_fails_only_its_own_call(monkeypatch):
    pids, worker = [], run.worker

    @contextmanager
    def watched():
        with worker() as session:
            pids.append(session.worker_pid)
            yield session

    monkeypatch.setattr(run, "worker", watched)
    assert failure("fetch()", fetch=lambda: os.kill(pids[0], signal.SIGKILL)).code == "broke_off"
    assert do("return 1") == "1"


def test_the_binary_is_found_beside_the_packages_of_a_layer(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/monty").symlink_to(Path(sysconfig.get_path("scripts"), "monty"))
    monkeypatch.setattr(pydantic_monty, "__file__", str(tmp_path / "pydantic_monty/__init__.py"))
    monkeypatch.setenv("MONTY_BIN", str(tmp_path / "nowhere"))
    assert do("return 1") == "1"


BUSY_PARENT = """
from toolroll.domain import limits
from toolroll.sandbox import run
limits.PLUGIN_SECONDS = 120
with run.worker() as session:
    pid = session.worker_pid
    session.feed_run("go()\\nwhile True: pass", external_lookup={"go": lambda: print(pid, flush=True)})
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Reads the state of a process from /proc.")
def test_a_busy_worker_dies_with_its_killed_parent():
    def is_running(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
        except OSError:
            return False

    with subprocess.Popen([sys.executable, "-c", BUSY_PARENT], stdout=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline())
        time.sleep(0.2)
        was_running = is_running(pid)
        parent.kill()
    patience = Deadline(30)
    while is_running(pid) and patience.remaining:
        time.sleep(0.02)
    assert (was_running, is_running(pid)) == (True, False)
