"""The course as `make lab` and Binder install it, from a new checkout."""

import os
import signal
import subprocess
import sys
from itertools import takewhile

import pytest

from tests.install.elsewhere import LESSONS, ROOT, fresh_repository, outside_the_checkout, run

pytestmark = pytest.mark.distribution


def test_binder_runs_the_install_script_on_a_new_enough_python():
    options = ["--no-build", "--user-id", "1000", "--user-name", "jovyan"]
    dockerfile = run(sys.executable, "-m", "repo2docker", *options, ".", cwd=ROOT)
    assert "py-2d3-2e11" in dockerfile  # the name of the environment file, py-3.11, escaped
    assert dockerfile.index("src/ ${REPO_DIR}/") < dockerfile.index("RUN ./binder/postBuild")


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return fresh_repository(tmp_path_factory.mktemp("checkout"))


def test_make_lab_installs_the_course_and_prints_a_few_calm_lines(checkout, tmp_path):
    command = ["make", "lab", f"PYTHON={sys.executable}", "ARGS=--no-browser --ip 127.0.0.1 --port 0"]
    environment = outside_the_checkout(JUPYTER_CONFIG_DIR=tmp_path, JUPYTER_RUNTIME_DIR=tmp_path)
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=checkout, env=environment, text=True, start_new_session=True, **streams) as make:
        try:
            before = "".join(takewhile(lambda line: "00_start_here.ipynb?token=" not in line, make.stdout))
            assert make.poll() is None, before
        finally:
            os.killpg(make.pid, signal.SIGTERM)
    _, after_installing = before.split("Starting JupyterLab")
    assert len(after_installing.splitlines()) <= 10 and len(after_installing) < 1000, before


def test_binders_script_installs_the_course_and_its_settings(checkout, tmp_path):
    """It reuses the environment of `make lab`, with the package taken out."""
    run("make", ".venv/.course-installed", f"PYTHON={sys.executable}", cwd=checkout)
    programs = checkout / ".venv" / "bin"
    run(programs / "python", "-m", "pip", "uninstall", "--yes", "mlteach", cwd=tmp_path)
    settings, path = tmp_path / "settings", f"{programs}{os.pathsep}{os.environ['PATH']}"
    run("./binder/postBuild", cwd=checkout, PATH=path, JUPYTER_CONFIG_DIR=settings)
    assert sorted(os.listdir(settings)) == sorted(os.listdir(ROOT / "mlteach" / "jupyter_config"))
    run(programs / "jupyter-execute", checkout / "notebooks" / LESSONS[0], cwd=tmp_path)
