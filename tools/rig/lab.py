"""Drive a real JupyterLab in Chromium, with no network and none of the user's own Jupyter settings."""

import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import BrowserContext, Locator, Page
from playwright.sync_api import TimeoutError as BrowserTimeoutError

from tools.rig.browser import LAPTOP, LOOPBACK, chromium

PATIENCE_SECONDS = 180
PAGE_SCRIPT = Path(__file__).with_name("lab.js")
_MEASURE = "node => node.getBoundingClientRect().toJSON()"


class Tab:
    """A notebook open in the browser."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.explorers = page.locator(".mlteach-explorer")
        self.outside_requests: list[str] = []
        page.on("request", lambda request: self._note(request.url))
        page.on("websocket", lambda socket: self._note(socket.url))

    def _note(self, url: str) -> None:
        if not url.startswith(("data:", "blob:")) and urlsplit(url).hostname != LOOPBACK:
            self.outside_requests.append(url)

    def call(self, function: str, *arguments: object) -> Any:
        """Call a function of lab.js."""
        return self.page.evaluate("([name, values]) => lab[name](...values)", [function, list(arguments)])

    def wait_until(self, function: str) -> None:
        """Wait for a function of lab.js to return true."""
        self.page.wait_for_function(f"lab.{function}()", polling=100)

    def run_all(self) -> None:
        self.call("command", "notebook:run-all-cells")
        self.wait_until("drawn")

    def stills(self) -> list[str]:
        """The alt text of each still picture on show."""
        return list(self.call("stills"))

    def errors(self) -> list[str]:
        """The text of each error, warning and widget that failed to appear."""
        return list(self.call("errors"))

    def broken_formulas(self) -> list[str]:
        """Each formula that MathJax refused, and each piece of text that still holds a dollar sign."""
        return list(self.call("brokenFormulas"))

    def explorer_spills(self, explorer: Locator) -> list[str]:
        """How the explorer, scrolled into view, fails to fit the window or cuts off a part of itself."""
        return list(explorer.evaluate("node => lab.explorerSpills(node)"))

    def drag(self, slider: Locator, fraction: float, steps: int = 3) -> None:
        """Drag a `.noUi-target` with the mouse to a fraction of its track."""
        handle = slider.locator(".noUi-handle").first
        for _ in range(5):  # the page can shift under the mouse while cells nearby are still being laid out
            slider.evaluate("node => lab.centre(node)")
            grip = handle.evaluate(_MEASURE)
            level = grip["y"] + grip["height"] / 2
            self.page.mouse.move(grip["x"] + grip["width"] / 2, level)
            self.page.mouse.down()
            if handle.evaluate("node => node.classList.contains('noUi-active')"):
                break
            self.page.mouse.up()
        else:
            raise RuntimeError("The mouse cannot take hold of the slider's handle.")
        track = slider.evaluate(_MEASURE)
        self.page.mouse.move(track["x"] + fraction * track["width"], level, steps=steps)
        self.page.mouse.up()

    def handle_changes_picture(self, explorer: Locator) -> bool:
        """Drag the explorer's last handle towards the middle of its panel, and say whether the numbers change."""
        handle, numbers = explorer.locator(".mlteach-handle > circle").last, explorer.locator(".mlteach-numbers")
        explorer.evaluate("node => lab.centre(node)")
        grip, before = handle.evaluate(_MEASURE), numbers.inner_html()
        panel = handle.evaluate("node => node.closest('.mlteach-panel').getBoundingClientRect().toJSON()")
        x, y = grip["x"] + grip["width"] / 2, grip["y"] + grip["height"] / 2
        across = 60 if x < panel["x"] + panel["width"] / 2 else -60
        down = 60 if y < panel["y"] + panel["height"] / 2 else -60
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + across, y + down, steps=3)
        self.page.mouse.up()
        return self._changes(numbers, before)

    def _changes(self, part: Locator, before: str) -> bool:
        changed = "([part, before]) => part.innerHTML !== before"
        try:
            self.page.wait_for_function(changed, arg=[part.element_handle(), before], timeout=60_000)
        except BrowserTimeoutError:
            return False
        return True

    def slider_changes_picture(self, explorer: Locator) -> bool:
        """Drag the explorer's first slider far, and say whether its picture changes."""
        frame = explorer.locator(".mlteach-picture")
        before = frame.inner_html()
        slider = explorer.locator(".noUi-target").first
        self.drag(slider, 0.85 if slider.evaluate("node => node.noUiSlider.getPositions()[0]") < 50 else 0.15)
        return self._changes(frame, before)


@dataclass(frozen=True)
class Lab:
    """A running server and a browser."""

    home: Path
    url: str
    token: str
    browser: BrowserContext
    idle_tabs: list[Tab] = field(default_factory=list)  # used again, since JupyterLab is slow to load

    @contextmanager
    def open(self, notebook: Path, *, trusted: bool = False) -> Iterator[Tab]:
        """Open a copy of the notebook on a laptop's screen, with a new kernel."""
        name = secrets.token_hex(4)
        copy = self.home / "notebooks" / name / notebook.name
        copy.parent.mkdir()
        shutil.copyfile(notebook, copy)
        if trusted:
            trust = [sys.executable, "-m", "nbformat.sign", str(copy)]
            subprocess.run(trust, env=_environment(self.home), check=True, capture_output=True)
        tab = self.idle_tabs.pop() if self.idle_tabs else self._new_tab()
        tab.call("open", f"{name}/{copy.name}")
        tab.wait_until("connected")
        try:
            tab.wait_until("drawn")
            yield tab
        finally:
            tab.call("close")
        self.idle_tabs.append(tab)

    def _new_tab(self) -> Tab:
        tab = Tab(self.browser.new_page())
        tab.page.goto(f"{self.url}lab/workspaces/{secrets.token_hex(4)}?token={self.token}")
        tab.page.wait_for_function("window.jupyterapp !== undefined")
        return tab


@contextmanager
def jupyter_lab() -> Iterator[Lab]:
    """Start `mlteach lab` and a browser, and stop both afterwards."""
    token = secrets.token_hex(16)
    with TemporaryDirectory() as home, chromium() as browser, _server(Path(home), token) as url:
        context = browser.new_context(viewport=LAPTOP)
        context.set_default_timeout(1000 * PATIENCE_SECONDS)
        context.add_init_script(path=PAGE_SCRIPT)
        yield Lab(Path(home), url, token, context)


def _environment(home: Path) -> dict[str, str]:
    folders = {
        "IPYTHONDIR": "ipython",
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
    }
    return os.environ | {variable: str(home / folder) for variable, folder in folders.items()}


@contextmanager
def _server(home: Path, token: str) -> Iterator[str]:
    (home / "notebooks").mkdir()
    log = home / "server.log"
    options = [
        "--no-browser",
        "--allow-root",
        "--expose-app-in-browser",
        f"--ip={LOOPBACK}",
        "--port=0",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LanguageServerManager.autodetect=False",
    ]
    command = [sys.executable, "-m", "mlteach", "lab", str(home / "notebooks"), *options]
    environment = _environment(home) | {"JUPYTER_TOKEN": token}
    with (
        log.open("wb") as output,
        subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output) as server,
    ):
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not (address := re.search(r"(http://[^/]+/)lab\S*\?token", log.read_text(errors="replace"))):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text(errors='replace')}")
                time.sleep(0.1)
            yield address[1]
        finally:
            server.terminate()
