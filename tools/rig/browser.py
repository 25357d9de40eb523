"""The one way in which Chromium is started."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, ViewportSize, sync_playwright

LAPTOP: ViewportSize = {"width": 1366, "height": 768}
LOOPBACK = "127.0.0.1"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def chromium() -> Iterator[Browser]:
    """A Chromium that can reach nothing but loopback."""
    if CHROMIUM is None:
        raise FileNotFoundError("Chromium is not on PATH. Install it, as with: apt-get install chromium")
    options = [f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}", "--no-proxy-server", "--disable-gpu"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=options) as browser:
        yield browser
