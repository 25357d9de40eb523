import os

import pytest

from tools.lab import CHROMIUM, jupyter_lab


# Playwright keeps an event loop running in this thread, so it must be gone before other modules start kernels.
@pytest.fixture(scope="module")
def lab():
    if CHROMIUM is None and os.environ.get("MLTEACH_REQUIRE_BROWSER") != "1":
        pytest.skip("Chromium is not on PATH; install it to run the browser tests")
    with jupyter_lab() as running:
        yield running
