"""Arguments that no request was planned for."""

import pytest

from toolroll.domain.problems import Failure
from toolroll.domain.tools import Http
from toolroll.tools.http_request import request_for


def entry(method):
    return Http(
        type="http", name="order", description="An order.", method=method, url="https://shop.example/a"
    )


def test_an_argument_with_no_name_is_a_field_like_any_other():
    assert request_for(entry("POST"), {"": "7"}, {}).content == b'{"":"7"}'


def test_arguments_too_long_for_an_address_are_refused():
    with pytest.raises(Failure, match=r"Nothing was sent.*too long"):
        request_for(entry("GET"), {"q": "a" * 70_000}, {})
