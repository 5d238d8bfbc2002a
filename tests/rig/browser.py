"""The machine's own Chromium, so that no test downloads a browser."""

import os
import shutil
from contextlib import contextmanager
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from console import build

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
OFFLINE = (
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-first-run",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
)
# Read on import, before the fixtures change the environment.
REQUIRED = os.environ.get("CI") == "true"


@cache
def build_console():
    """Once in each test process, so that no browser is given a stale bundle."""
    try:
        build.bundle()
    except SystemExit as failure:
        pytest.fail(str(failure))


@contextmanager
def chromium(*flags):
    """Use it from a module-scoped fixture: while it is open, Playwright holds this thread's event loop."""
    path = next(filter(None, map(shutil.which, NAMES)), None)
    if not path:
        stop = pytest.fail if REQUIRED else pytest.skip
        stop(f"Browser tests need Chromium on PATH, as one of: {', '.join(NAMES)}.")
    build_console()
    expect.set_options(timeout=30_000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=[*OFFLINE, *flags]) as browser,
    ):
        yield browser
