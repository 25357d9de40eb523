import os

import pytest

from tools.rig.browser import CHROMIUM
from tools.rig.lab import jupyter_lab


@pytest.fixture(scope="session", autouse=True)
def needs_chromium():
    if CHROMIUM is None and os.environ.get("MLTEACH_REQUIRE_BROWSER") != "1":
        pytest.skip("Chromium is not on PATH; install it to run the browser tests")


# Playwright keeps an event loop running in this thread, so it must be gone before other modules start kernels.
@pytest.fixture(scope="module")
def lab():
    with jupyter_lab() as running:
        yield running
