"""One TLS context for providers and tools, since loading the certificates takes 20 ms of a cold start."""

import ssl
from functools import cache

import httpx2


@cache
def context() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
