"""The package as a student gets it: in a clean environment, far from the checkout."""

import sys
import venv

import pytest

from tests.install.elsewhere import LESSONS, ROOT, fresh_repository, run

pytestmark = pytest.mark.distribution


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
