import json
import os
import signal
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection

import nbformat
import pytest
from jupyterlab.labapp import LabApp
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mlteach import cli

FIRST, SECOND = "00_start_here.ipynb", "01_next.ipynb"


@pytest.fixture
def lessons(tmp_path, monkeypatch):
    """Two small lessons in place of the course, with the test working in an empty folder."""
    folder = tmp_path / "course"
    folder.mkdir()
    cells = [
        new_markdown_cell("Find σ. The solution is short."),
        new_code_cell("...", metadata={"tags": ["exercise"]}),
        new_markdown_cell("Hint", metadata={"tags": ["hint"]}),
        new_markdown_cell("σ = 3", metadata={"tags": ["solution"]}),
    ]
    for name in (FIRST, SECOND, "Untitled.ipynb"):
        nbformat.write(new_notebook(cells=cells), folder / name)
    monkeypatch.setattr(cli, "LESSONS", folder)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return folder


@pytest.fixture
def launches(monkeypatch):
    recorded = []
    monkeypatch.setattr(LabApp, "launch_instance", recorded.append)
    handler = signal.getsignal(signal.SIGINT)
    yield recorded
    signal.signal(signal.SIGINT, handler)


def refusal(*arguments):
    with pytest.raises(SystemExit) as caught:
        cli.main(arguments)
    message = caught.value.code
    assert message.startswith("mlteach: ") and "\n" not in message
    return message


def test_copy_writes_the_lessons_and_nothing_else(lessons, tmp_path, capsys):
    folder = tmp_path / "année 1" / "mes leçons"
    assert cli.main(["copy", str(folder)]) == 0
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {
        name: (lessons / name).read_bytes() for name in (FIRST, SECOND)
    }
    assert capsys.readouterr() == (f"Wrote 2 of 2 notebooks to {folder}\n", "")


@pytest.mark.parametrize("command", ["copy", "lab"])
def test_homework_lacks_only_the_solutions(lessons, launches, tmp_path, command):
    cli.main([command, "--no-solutions", str(tmp_path)])
    sheet, lesson = (nbformat.read(folder / FIRST, as_version=4) for folder in (tmp_path, lessons))
    nbformat.validate(sheet)
    assert sheet.cells == lesson.cells[:3]


def test_the_real_homework_has_no_solution_block(tmp_path):
    cli.main(["copy", str(tmp_path), "--no-solutions"])
    removed = []
    for sheet in tmp_path.iterdir():
        kept, whole = (nbformat.read(path, as_version=4).cells for path in (sheet, cli.LESSONS / sheet.name))
        removed += [cell.source for cell in whole if cell not in kept]
        for cell in kept:
            assert "BEGIN SOLUTION" not in cell.source and "solution</summary>" not in cell.source.lower()
    assert removed and all(source.startswith("<details") for source in removed)


@pytest.mark.parametrize("options", [["copy"], ["copy", "--no-solutions"], ["lab"]])
def test_a_learners_file_is_kept_and_named(lessons, launches, tmp_path, capsys, options):
    (tmp_path / FIRST).write_text("my work")
    assert cli.main([*options, str(tmp_path)]) == 0
    assert (tmp_path / FIRST).read_text() == "my work"
    assert capsys.readouterr() == (f"Wrote 1 of 2 notebooks to {tmp_path}\nKept the existing {FIRST}\n", "")


def test_nothing_is_written_through_a_link(lessons, tmp_path):
    (tmp_path / "mine").write_text("my work")
    (tmp_path / FIRST).symlink_to(tmp_path / "mine")
    (tmp_path / SECOND).symlink_to(tmp_path / "missing")
    assert cli.main(["copy", str(tmp_path), "--no-solutions"]) == 0
    assert (tmp_path / "mine").read_text() == "my work"
    assert not (tmp_path / "missing").exists()


def test_homework_warns_of_kept_solutions(lessons, tmp_path, capsys):
    cli.main(["copy", str(tmp_path)])
    (tmp_path / SECOND).unlink()
    for _ in range(2):
        cli.main(["copy", str(tmp_path), "--no-solutions"])
        warning = capsys.readouterr().err
        assert "solutions remain" in warning and FIRST in warning and SECOND not in warning


@pytest.mark.parametrize("command", ["copy", "lab"])
@pytest.mark.parametrize(
    ("folder", "cause"), [("file", "in the way"), ("file/below", "in the way"), ("x" * 300, "too long")]
)
def test_a_folder_that_cannot_be_written_gets_one_line(lessons, launches, tmp_path, command, folder, cause):
    (tmp_path / "file").write_text("my work")
    assert cause in refusal(command, str(tmp_path / folder))
    assert (tmp_path / "file").read_text() == "my work"
    assert not launches


def test_a_full_disk_leaves_no_fragment(tmp_path):
    limit_file_size = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    program = f"from mlteach.cli import main; {limit_file_size}; main()"
    result = subprocess.run([sys.executable, "-c", program, "copy", tmp_path], capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("mlteach: cannot write") and result.stderr.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_an_install_without_lessons_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(cli, "LESSONS", tmp_path)
    assert "no lessons" in refusal("copy", str(tmp_path / "out"))


@pytest.mark.parametrize(
    ("arguments", "folder", "options"),
    [
        ([], "mlteach-lessons", []),
        (["--port", "8899"], "mlteach-lessons", ["--port", "8899"]),
        (["--no-browser"], "mlteach-lessons", ["--no-browser"]),
        (["a é", "--port", "8899", "--no-browser"], "a é", ["--port", "8899", "--no-browser"]),
        (["--no-browser", "mine"], "mine", ["--no-browser"]),
        (["--port", "8899", "mine", "-y"], "mine", ["--port", "8899", "-y"]),
        (["--port=8899", "mine"], "mine", ["--port=8899"]),
    ],
)
def test_lab_tells_the_folder_from_jupyters_options(lessons, launches, tmp_path, arguments, folder, options):
    cli.main(["lab", *arguments])
    root = tmp_path / "work" / folder
    assert launches == [[f"--ServerApp.root_dir={root}", f"--LabApp.default_url=/lab/tree/{FIRST}", *options]]
    assert (root / FIRST).is_file()


def test_an_unquoted_name_with_spaces_is_refused(lessons, launches, capsys):
    assert "quotes" in refusal("lab", "my", "lessons")
    with pytest.raises(SystemExit):
        cli.main(["copy", "my", "lessons"])
    assert "quotes" in capsys.readouterr().err
    assert not os.listdir()


def server_record(runtime):
    return json.loads(next(runtime.glob("jpserver-*.json")).read_text())


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize("on_a_terminal", [True, False])
def test_lab_serves_the_first_lesson_behind_a_token_and_stops_on_ctrl_c(tmp_path, on_a_terminal):
    runtime, log = tmp_path / "runtime", tmp_path / "log"
    environment = os.environ | {
        "JUPYTER_CONFIG_DIR": str(tmp_path / "config"),
        "JUPYTER_DATA_DIR": str(tmp_path / "data"),
        "JUPYTER_RUNTIME_DIR": str(runtime),
    }
    options = ["--no-browser", "--allow-root", "--ip", "127.0.0.1", "--port", "0", "-y"]
    command = [sys.executable, "-m", "mlteach", "lab", tmp_path / "mes leçons", *options]
    keyboard, terminal = os.openpty()
    source = terminal if on_a_terminal else subprocess.DEVNULL
    with (
        open(keyboard, "wb"),
        open(terminal, "rb"),
        log.open("wb") as output,
        subprocess.Popen(command, env=environment, stdin=source, stdout=output, stderr=output) as process,
    ):
        try:
            deadline = time.monotonic() + 120
            while b"Control-C" not in log.read_bytes() or not listening(server_record(runtime)["port"]):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            server = server_record(runtime)

            def get(path):
                connection = HTTPConnection("127.0.0.1", server["port"], timeout=60)
                connection.request("GET", path)
                with connection.getresponse() as response:
                    connection.close()
                    return response

            assert get("/").getheader("Location").startswith(f"/lab/tree/{FIRST}")
            assert get(f"/api/contents/{FIRST}").status == 403
            assert get(f"/api/contents/{FIRST}?token={server['token']}").status == 200
            running = len(log.read_bytes())
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
            assert b"Traceback" not in log.read_bytes()[running:]
        finally:
            process.kill()
