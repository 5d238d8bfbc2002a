import pytest

pytest.register_assert_rewrite("tests.endurance.kills", "tests.endurance.parsers")


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=200, help="How often test_kills.py kills the stack.")
    parser.addoption("--inputs", type=int, default=2_000, help="How many inputs each parser is fed.")
    parser.addoption("--seed", type=int, default=0, help="Of the kills, their load and the parsers' inputs.")


@pytest.fixture
def seed(request):
    return request.config.getoption("--seed")
