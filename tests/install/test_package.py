"""The package as a student gets it: in a clean environment, far from the checkout."""

import os
import shutil
import signal
import subprocess
import sys
import venv
from itertools import takewhile
from pathlib import Path

import pytest

from tools.lessons.source import find_all_sources

pytestmark = pytest.mark.distribution

ROOT = Path(__file__).parents[2]
LESSONS = [f"{source.stem}.ipynb" for source in find_all_sources()]


def outside_the_checkout(**variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "MAKE"))}
    return inherited | {name: str(value) for name, value in variables.items()}


def run(*command, cwd, **variables):
    environment = outside_the_checkout(**variables)
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=900)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def fresh_repository(folder):
    """The checkout's files as one commit. Installing from a shallow clone makes git 2.39 fork without end."""
    for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0")[:-1]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    run("git", "init", cwd=folder)
    run("git", "add", "--all", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "--no-gpg-sign", "--message=All", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True, symlinks=True)
    return folder


@pytest.fixture(scope="module", params=["wheel", "git"])
def programs(request, environment):
    """The folder of programs once mlteach is installed. The git install sees only the files that git tracks."""
    if request.param == "wheel":
        run(sys.executable, "-m", "build", "--outdir", "dist", ROOT, cwd=environment)
        (package,) = environment.glob("dist/*.whl")
    else:
        package = f"git+{fresh_repository(environment / 'repository').as_uri()}"
    pip = (environment / "bin" / "python", "-m", "pip")
    run(*pip, "install", "--no-compile", "--constraint", ROOT / "requirements.txt", package, cwd=environment)
    yield environment / "bin"
    run(*pip, "uninstall", "--yes", "mlteach", cwd=environment)


def test_every_lesson_comes_along_and_the_first_runs(programs, tmp_path):
    folder = tmp_path / "mes leçons"
    run(programs / "mlteach", "copy", folder, cwd=tmp_path)
    assert sorted(path.name for path in folder.iterdir()) == LESSONS
    run(programs / "jupyter-execute", LESSONS[0], cwd=folder)


def test_every_data_set_comes_along(programs, tmp_path):
    files = sorted((ROOT / "mlteach" / "data").glob("*.csv"))
    program = "import sys, mlteach; print(*(len(mlteach.datasets.load(name)) for name in sys.argv[1:]))"
    rows = run(programs / "python", "-c", program, *(file.stem for file in files), cwd=tmp_path).split()
    assert rows and rows == [str(len(file.read_text().splitlines()) - 1) for file in files]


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
