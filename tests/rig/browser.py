"""The machine's own Chromium, so that no test downloads a browser."""

import os
import shutil
from contextlib import ExitStack, contextmanager
from functools import cache

import pytest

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
FEATURES_OFF = (
    # These start more renderers for each context, which doubles its cost: the address bar's, and a spare.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "PreloadTopChromeWebUI"),
    "SpareRendererForSitePerProcess",
    # Chromium heeds only the last such list, so this one repeats what Playwright needs of its own.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "AvoidCorsURLLoaderRestartOnRedirect", "PaintHolding"),
    *("DestroyProfileOnBrowserClose", "HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "LensOverlay"),
    *("ThirdPartyStoragePartitioning", "MediaRouter", "OptimizationHints", "NetworkTimeServiceQuerying"),
    *("AimEnabled", "PreconnectToSearch"),
)
# Read on import, before the fixtures change the environment.
REQUIRED = os.environ.get("CI") == "true"

_running, _browsers, _users = ExitStack(), {}, 0


@cache
def build_console():
    """Once in each test process, so that no browser is given a stale bundle."""
    try:
        build.bundle()
    except SystemExit as failure:
        pytest.fail(str(failure))


@contextmanager
def chromium(*flags):
    """Use it from a module-scoped fixture named `browser`. The next module gets the same one, if it can."""
    global _users
    if flags not in _browsers:
        close_if_idle()
        _browsers[flags] = _launch(flags)
    _users += 1
    try:
        yield _browsers[flags]
    finally:
        _users -= 1


def close_if_idle():
    """While a browser is open, Playwright holds this thread's event loop, which other tests may need."""
    if not _users:
        _browsers.clear()
        _running.close()


def _launch(flags):
    from playwright.sync_api import expect, sync_playwright  # Most runs of one file need no browser.

    path = next(filter(None, map(shutil.which, NAMES)), None)
    if not path:
        stop = pytest.fail if REQUIRED else pytest.skip
        stop(f"Browser tests need Chromium on PATH, as one of: {', '.join(NAMES)}.")
    build_console()
    expect.set_options(timeout=30_000)
    playwright = _running.enter_context(sync_playwright())
    arguments = [*OFFLINE, f"--disable-features={','.join(FEATURES_OFF)}", *flags]
    return _running.enter_context(playwright.chromium.launch(executable_path=path, args=arguments))
