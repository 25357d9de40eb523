"""What nbval, as this project sets it up, forgives and what it catches."""

import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from tools.lessons.build import KERNEL_METADATA
from tools.lessons.source import NOTEBOOKS

ROOT = NOTEBOOKS.parent


def nbval(*arguments):
    command = [sys.executable, "-m", "pytest", "--nbval", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=900)


def test_nbval_needs_no_options():
    """`make test` puts every lesson through nbval, among its other options."""
    run = nbval(NOTEBOOKS / "00_start_here.ipynb")
    assert run.returncode == 0, run.stdout


def printed(text):
    return [new_output("stream", name="stdout", text=text)]


def still(number, pixels):
    return {"text/html": f'<img alt="loss {number}" src="data:image/png;base64,{pixels}">'}


SLOW_FIT = r'print("\rfit: step 1", end="", flush=True); print("\rfit: step 2\r   \r", end="", flush=True)'
STORED_STILL = [new_output("display_data", still(0.25, "AAAA"))]
CODE_STORED_VERDICT = {
    "same number": ("print(0.25)", printed("0.25\n"), "PASSED"),
    "changed number": ("print(0.26)", printed("0.25\n"), "FAILED"),
    "other pixels": (f"display({still(0.25, 'B+/=')}, raw=True)", STORED_STILL, "PASSED"),
    "changed number beside pixels": (f"display({still(0.26, 'AAAA')}, raw=True)", STORED_STILL, "FAILED"),
    "progress alone": (SLOW_FIT, [], "PASSED"),
    "progress between numbers": (f"print(1, end=''); {SLOW_FIT}; print(2)", printed("12\n"), "PASSED"),
    "progress and a changed number": (f"{SLOW_FIT}; print(3)", printed("2\n"), "FAILED"),
    "new warning": ("import warnings; warnings.warn('overflow')", [], "FAILED"),
}


@pytest.fixture(scope="module")
def nbval_report(tmp_path_factory):
    cells = [new_code_cell(code, outputs=stored, execution_count=1) for code, stored, _ in CODE_STORED_VERDICT.values()]
    path = tmp_path_factory.mktemp("nbval") / "cases.ipynb"
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL_METADATA), path)
    # The file is outside the repository, so pytest must be told of the configuration that a lesson finds by itself.
    return nbval(path, "--verbose", "--color=no", "-p", "conftest", "-c", ROOT / "pyproject.toml").stdout


@pytest.mark.parametrize(("index", "case"), list(enumerate(CODE_STORED_VERDICT)), ids=list(CODE_STORED_VERDICT))
def test_nbval_forgives_only_pixels_and_progress(nbval_report, index, case):
    assert f"Cell {index} {CODE_STORED_VERDICT[case][-1]}" in nbval_report
