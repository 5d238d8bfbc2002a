import pytest

from toolroll.domain import limits
from toolroll.domain.problems import Problem
from toolroll.sandbox.check import check


def refusal(code, host_names=()):
    with pytest.raises(Problem) as caught:
        check(code, host_names)
    problem = caught.value
    assert (problem.status, problem.field) == (422, "code")
    assert f"Line {problem.extensions['line']}:" in str(problem)
    return problem


@pytest.mark.parametrize(
    ("code", "line", "said"),
    [
        ("x = 1\ndef f(:", 2, "SyntaxError"),
        ("def f():\n    break", 2, "outside loop"),
        ("x = 1\nreturn x", 2, "outside function"),
        ("x = 1\ny = '\0'", 2, "character"),
        ("x = " + "-" * 20_000 + "1", 1, "nested"),
        ("def f():\n    yield 1", 2, "yield"),
        ("fetch('a')\ndef f(x):\n    del x", 3, "del"),
        ("class A:\n    @property\n    def x(self): ...", 2, "property"),
        ("import json\nimport uuid", 2, "uuid"),
        ("def f():\n    if False:\n        import urllib.parse", 3, "urllib"),
        ("def f():\n    from json import nothing", 2, "nothing"),
        ("def f():\n    from . import x", 2, "relative"),
        ("def f():\n    return bytearray(1)", 2, "bytearray"),
        ("class A:\n    def m(self): return super().m()", 2, "super"),
        ("def f():\n    class Mine(Exception): ...", 2, "subclassing"),
        ("\ndef f(a, /): ...", 2, "by position"),
        ("def f(*items): ...", 1, "by position"),
        ("def größe(): ...", 1, "größe"),
        (f"def {'f' * 65}(): ...", 1, "named"),
        ("x = 1\ny = x / 0", 2, "ZeroDivisionError"),
        ("x = 1\ny = missing", 2, "NameError"),
        ("x = 1\ny = 'a' * 10**10", 2, "MemoryError"),
    ],
    ids=lambda value: str(value)[:30].replace("\0", ""),
)
def test_code_that_cannot_run_is_refused_with_its_line(code, line, said):
    problem = refusal(code)
    assert problem.extensions["line"] == line
    assert said in str(problem)


@pytest.mark.parametrize(
    "code",
    [
        "",
        "def _hidden(a, /, *b): ...",
        "def f(a, **rest): ...",
        "def f():\n    return fetch('https://example.com')",
        "def f():\n    return open('notes.txt').read()",
        "def f():\n    while True: pass",
        "PEOPLE = list_contacts()[0]['name']",
        "RATE = {'p1': 2}[project_id]",
        "import time\ntime.sleep(1000)",
        "from __future__ import annotations\nimport re\nDIGIT = re.compile('\\d')",
        "try:\n    import uuid\nexcept ImportError:\n    uuid = None",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import uuid",
        "def f(input, dir: bytearray):\n    vars = 1\n    return input, dir, vars",
        "class A:\n    def m(self): ...\nclass B(A):\n    def m(self): return A.m(self)",
        "if __name__ == '__main__':\n    1 / 0",
    ],
)
def test_code_that_can_load_is_accepted(code):
    assert check(code, []) is None


def test_a_refusal_names_the_host_functions_that_the_app_has():
    assert "fetch" in refusal("import requests", ["fetch"]).remedy


def test_an_endless_top_level_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PLUGIN_SECONDS", 0.3)
    problem = refusal("x = 1\nwhile True: pass")
    assert "TimeoutError" in str(problem)
    assert problem.extensions["line"] == 2


def test_the_top_level_leaves_no_trace(tmp_path, capfd):
    problem = refusal(f"print('hello')\nopen('{tmp_path}/made', 'w').write('a')")
    assert "PermissionError" in str(problem)
    assert (list(tmp_path.iterdir()), *capfd.readouterr()) == ([], "", "")
