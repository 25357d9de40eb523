"""Run commands far from the checkout, and with none of its settings."""

import os
import shutil
import subprocess
from pathlib import Path

from tools.lessons.source import find_all_sources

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
