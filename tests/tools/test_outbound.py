"""The address guard. Names resolve through a fake, and no test connects to anything but its own servers."""

import ssl
from ipaddress import ip_address

import httpx2
import pytest
import trustme

from tests.rig.loopback import Shop
from toolroll.domain.problems import Failure
from toolroll.tools import outbound

PRIVATE = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 224.0.0.1
    255.255.255.255 :: ::1 ::127.0.0.1 fe80::1 fec0::1 fd00:ec2::254 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1
    2002:a00:1::"""


@pytest.fixture(autouse=True)
def dns(monkeypatch):
    names = {"127.0.0.1": ["127.0.0.1"]}

    def resolve(host, _):
        if host not in names:
            raise OSError
        return names[host]() if callable(names[host]) else names[host]

    monkeypatch.setattr(outbound, "resolve", resolve)
    return names


@pytest.mark.parametrize("address", PRIVATE.split())
def test_a_name_with_any_private_address_is_refused(dns, address):
    dns["shop.example"] = ["93.184.216.34", address]
    with pytest.raises(Failure, match="private address"):
        outbound.allowed_addresses("shop.example", 443)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_a_public_address_is_allowed(address):
    assert outbound.is_public(ip_address(address))


def test_loopback_is_refused_by_default(use, shop, http_tool, configure):
    configure(TOOLROLL_ALLOW_HOSTS="")
    assert "private address" in use(http_tool(), {"id": "7"})
    assert shop.received == []


def test_allowing_one_port_does_not_allow_the_others(use, http_tool):
    with Shop() as other:
        assert "private address" in use(http_tool(url=other.url))
        assert other.received == []


def test_a_redirect_to_an_address_that_is_not_allowed_is_refused_at_that_hop(use, shop, http_tool, dns):
    dns["inner.example"] = ["127.0.0.1"]
    shop.on("/orders/7", status=302, location=f"http://inner.example:{shop.server_port}/inner")
    assert "inner.example is a private address" in use(http_tool(), {"id": "7"})
    assert [request.path for request in shop.received] == ["/orders/7"]


@pytest.mark.parametrize(
    ("location", "told"),
    [
        ("/orders/7", "more than 5 times"),
        ("file:///etc/passwd", "only http"),
        ("http://a:b/", "not a valid address"),
    ],
)
def test_a_redirect_that_leads_nowhere_is_reported(use, shop, http_tool, location, told):
    shop.on("/orders/7", status=302, location=location)
    assert told in use(http_tool(), {"id": "7"})


def test_a_name_that_does_not_resolve_is_reported(use, http_tool, dns):
    assert (
        use(http_tool(url="https://nowhere.example/")) == "Error: The name nowhere.example does not resolve."
    )


def test_tls_is_checked_against_the_name_though_the_connection_goes_to_the_checked_address(
    dns, configure, monkeypatch
):
    authority, serving = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("shop.example").configure_cert(serving)
    trusting = ssl.create_default_context(cadata=authority.cert_pem.bytes().decode())
    monkeypatch.setattr("toolroll.tls.context", lambda: trusting)
    configure(TOOLROLL_ALLOW_HOSTS="shop.example, other.example")
    dns["shop.example"] = iter([["127.0.0.1"]]).__next__  # A second look-up would fail.
    dns["other.example"] = ["127.0.0.1"]
    with Shop(serving) as shop:
        assert (
            outbound.fetch(httpx2.Request("GET", f"https://shop.example:{shop.server_port}/")).status == 200
        )
        with pytest.raises(Failure, match="certificate"):
            outbound.fetch(httpx2.Request("GET", f"https://other.example:{shop.server_port}/"))
        assert [request.headers["host"] for request in shop.received] == [f"shop.example:{shop.server_port}"]
