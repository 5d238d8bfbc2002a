import httpx2
import pytest

from tests.rig.loopback import Shop
from toolroll.tools import redirects

SECRET = "very-secret"
NOTE = {"type": "object", "properties": {"note": {"type": "string"}}}


@pytest.fixture
def elsewhere(shop, configure):
    with Shop() as other:
        configure(TOOLROLL_ALLOW_HOSTS=f"{shop.host},{other.host}")
        yield other


@pytest.fixture
def tool(api, http_tool):
    api.secret("token", SECRET, "127.0.0.1")  # Any port may have it, so only the origin stops it.
    return lambda **fields: http_tool(**{"secret": "token", "headers": {"X-Shop": "north"}} | fields)


def carried(requests):
    return [(SECRET in str(request), "x-shop" in request.headers) for request in requests]


@pytest.mark.parametrize("auth", ["bearer", "header:X-Key", "query:key"])
@pytest.mark.parametrize("keeps_query", [False, True])
def test_the_secret_and_headers_follow_within_the_origin_and_never_return_to_it(
    use, shop, elsewhere, tool, auth, keeps_query
):
    def to(place):
        def redirect(request, exchange):
            exchange.reply(
                status=302, location=request.target.replace(request.path, place) if keeps_query else place
            )

        return redirect

    shop.on("/orders/7", to("/moved"))
    shop.on("/moved", to(f"{elsewhere.url}/away"))
    elsewhere.on("/away", to(f"{shop.url}/back"))
    shop.on("/back", "Who are you?", 401)
    assert "another origin" in use(tool(auth=auth), {"id": "7"})
    assert carried(shop.received) == [(True, True), (True, True), (False, False)]
    assert carried(elsewhere.received) == [(False, False)]
    assert str(shop.received[1]).count(SECRET) == 1


@pytest.mark.parametrize(
    ("location", "follows"),
    [
        ("https://SHOP.example:443/b", True),
        ("//shop.example/b", True),
        ("http://shop.example/b", False),
        ("http://shop.example:443/b", False),
        ("https://shop.example:8443/b", False),
        ("https://www.shop.example/b", False),
        ("https://shop.example@other.example/b", False),
    ],
)
def test_an_origin_is_a_scheme_a_host_and_a_port(location, follows):
    first = httpx2.Request("GET", "https://shop.example/a", headers={"X-Key": SECRET})
    after = redirects.following(first, httpx2.Response(302, headers={"location": location}), SECRET)
    assert ("x-key" in after.headers) is follows


@pytest.mark.parametrize(
    ("status", "location", "then", "told"),
    [
        (303, "/receipt", ["GET"], "shipped"),
        (302, "/receipt", ["GET"], "shipped"),
        (308, "/v2/orders/7", ["POST"], "shipped"),
        (307, "/orders/7/", ["POST"], "shipped"),
        (307, "/receipt", [], "not sent twice"),
        (301, "/v2/orders/7", [], "/v2/orders/7 (HTTP 301)"),
        (302, "/orders/7/", [], "not sent twice"),
    ],
)
def test_a_write_is_sent_on_only_where_the_server_has_done_nothing(
    use, shop, tool, status, location, then, told
):
    shop.on("/orders/7", status=status, location=location)
    assert told in use(tool(method="POST", parameters=NOTE), {"id": "7", "note": "Rush"})
    first, *later = shop.received
    assert [request.method for request in later] == then
    for request in later:
        assert carried([request]) == [(True, True)]
        assert request.body == (first.body if request.method == "POST" else b"")


@pytest.mark.parametrize("status", [307, 308])
def test_a_write_never_goes_to_another_origin(use, shop, elsewhere, tool, status):
    shop.on("/orders/7", status=status, location=f"{elsewhere.url}/orders/7/")
    assert "not sent twice" in use(tool(method="POST"), {"id": "7"})
    assert elsewhere.received == []


@pytest.mark.parametrize("location", ["/gone", "file:///receipt"])
def test_a_write_whose_result_cannot_be_read_is_not_reported_as_undone(use, shop, tool, location):
    shop.on("/orders/7", status=303, location=location)
    shop.on("/gone", "No such page", 404)
    assert "may have taken effect" in use(tool(method="POST"), {"id": "7"})
