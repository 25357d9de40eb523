"""The course on the packages that Google Colab has. Classic Notebook, which is among them, stands in for its page."""

import os
import secrets
import socket
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

from tools.rig.browser import CHROMIUM, LAPTOP, LOOPBACK, chromium
from tools.rig.lab import PATIENCE_SECONDS

pytestmark = pytest.mark.colab

PINS = Path(__file__).with_name("colab.txt").read_text().splitlines()[1:]
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
PATIENCE = 1000 * PATIENCE_SECONDS


def notebook_of(*texts):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(text) for text in texts], metadata=kernel)


def test_installing_the_course_replaced_none_of_colabs_packages():
    assert version("mlteach")
    assert [f"{name}=={version(name)}" for name, _ in (pin.split("==") for pin in PINS)] == PINS


def test_an_explorer_is_shown_as_colab_needs_and_a_closed_one_says_so():
    notebook = notebook_of(
        "import ipywidgets\nimport mlteach as ml\n\nexplorer = ml.explorers.first_look()\nexplorer",
        "ipywidgets.VBox([explorer])",
        "explorer.close()\nexplorer",
    )
    alone, nested, closed = (cell.outputs for cell in NotebookClient(notebook).execute().cells)
    # Colab names its widget manager in displayed outputs only, and not in a cell's result.
    for outputs in (alone, nested):
        assert [output.output_type for output in outputs if WIDGET_VIEW in output.data] == ["display_data"]
    assert "This explorer is closed" in str(closed)


@pytest.fixture
def classic_notebook(tmp_path):
    """The address of a classic Notebook server in `tmp_path`, with {} for a notebook's name."""
    token = secrets.token_hex(16)
    with socket.create_server((LOOPBACK, 0)) as spare:
        port = spare.getsockname()[1]
    folders = ("IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    environment = os.environ | {name: str(tmp_path / name) for name in folders} | {"JUPYTER_TOKEN": token}
    options = ["--no-browser", "--allow-root", f"--ip={LOOPBACK}", f"--port={port}", "--port-retries=0"]
    log = tmp_path / "server.log"
    with (
        log.open("wb") as output,
        subprocess.Popen(
            [sys.executable, "-m", "notebook", *options],
            cwd=tmp_path,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        ) as server,
    ):
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while b"Control-C" not in log.read_bytes():
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield f"http://{LOOPBACK}:{port}/notebooks/{{}}?token={token}"
        finally:
            server.terminate()


@pytest.fixture
def page():
    if CHROMIUM is None and os.environ.get("MLTEACH_REQUIRE_BROWSER") != "1":
        pytest.skip("Chromium is not on PATH; install it to run the browser tests")
    with chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        page.set_default_timeout(PATIENCE)
        yield page


def drag(page, handle, right, down=0):
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + right, y + down, steps=5)
    page.mouse.up()


def test_an_explorer_can_be_driven_in_classic_notebook(tmp_path, classic_notebook, page):
    notebook = notebook_of(
        "import mlteach as ml\n\nexplorer = ml.explorers.first_look()\nexplorer",
        'ml.check("mse", lambda y, mu: ((y - mu) ** 2).mean())\nprint("done")',
    )
    nbformat.write(notebook, tmp_path / "lesson.ipynb")
    page.goto(classic_notebook.format("lesson.ipynb"))
    page.wait_for_function(
        "window.Jupyter?.notebook?.kernel?.info_reply?.status && Jupyter.notebook.kernel.widget_manager"
    )
    page.evaluate("Jupyter.notebook.execute_all_cells()")
    expect(page.locator(".mlteach-feedback")).to_contain_text("Correct", timeout=PATIENCE)

    numbers, readouts = page.locator(".mlteach-numbers"), page.locator(".widget-readout")
    expect(numbers).to_contain_text("loss", timeout=PATIENCE)
    expect(page.locator(".mlteach-still img")).to_be_hidden(timeout=PATIENCE)
    start, (slope, intercept) = numbers.text_content(), readouts.all_text_contents()

    drag(page, page.locator(".ui-slider-handle").first, right=60)
    expect(numbers).not_to_have_text(start, timeout=PATIENCE)
    drag(page, page.locator(".mlteach-handle").last, right=0, down=-30)
    expect(readouts.last).not_to_have_text(intercept, timeout=PATIENCE)

    page.get_by_role("button", name="Reset").click()
    expect(readouts).to_have_text([slope, intercept], timeout=PATIENCE)
    expect(numbers).to_have_text(start, timeout=PATIENCE)
