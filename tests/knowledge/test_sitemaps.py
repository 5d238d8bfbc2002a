import httpx2
import pytest

from toolroll.knowledge import site


@pytest.mark.parametrize("content", [b"", b"\x00\x8b\x08"])
def test_bytes_that_are_no_sitemap_list_nothing(content):
    assert site._listed_in(httpx2.Response(200, content=content)) == ([], [])
