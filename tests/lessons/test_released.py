"""Learners keep the lessons that they saved. released_lessons.json holds the code cells of release 0.1.0 (commit
fe39f4a), each with what it printed. Never edit it to make this pass."""

import json
from pathlib import Path

import pytest

from tools.lessons.outputs import FIT_PROGRESS

RELEASED = json.loads(Path(__file__).with_name("released_lessons.json").read_text(encoding="utf-8"))

# The release stated a cause that it had not established. `fit` now says what it observed.
CORRECTED = {
    "There is no finite optimum: the loss keeps creeping down as parameters grow without limit, as it does when "
    "classes are separable. Add data or simplify the model.": "The search found no finite optimum: the loss never "
    "rises as it takes w further the same way. Labels are given a probability of 1, as when classes are separable. "
    "Add a prior or more data, simplify the model, or try another start."
}


@pytest.mark.parametrize("lesson", RELEASED)
def test_saved_lesson_still_runs_and_prints_the_same(lesson, capsys):
    names = {"__name__": "__main__"}
    for cell in RELEASED[lesson]:
        exec(cell["code"], names)
        printed = cell.get("printed", "")
        for released, corrected in CORRECTED.items():
            printed = printed.replace(released, corrected)
        assert FIT_PROGRESS.sub("", capsys.readouterr().out) == printed, cell["code"]
