"""Speaker's notes: their moves are made, and a number that does not hold is caught."""

import numpy as np
import pytest

from tools.lessons.notes import Note, read_notes, rehearse
from tools.lessons.source import Cell


class Tally:
    """The part of an explorer that notes use."""

    def __init__(self):
        self.settings = {"w": 1.0, "over": "data", "points": np.zeros((2, 2))}

    def set(self, **values):
        self.settings |= values

    def press(self, label):
        self.set(w={"Go far": -1234.5678}[label])

    @property
    def numbers(self):
        return {"total = w + Σy": self.settings["w"] + self.settings["points"][:, 1].sum(), "KL": np.inf}


def notes(text):
    return read_notes(Cell("here", "markdown", text, "notes"))


def test_an_indented_line_continues_an_entry():
    assert notes("Ask: Why\n  so?\n\nSay: See: this.") == [Note("Ask", "Why so?"), Note("Say", "See: this.")]


@pytest.mark.parametrize(
    "text",
    [
        "Press: Go far\nSee: w = −1,234.57\nSee: w = -1.2e3\nSee: KL = ∞",
        'Set: over = "truth"; w = 2  # by hand\nSee: over = truth\nSee: w = 2.000',
        "Set: points[0] = (0, 3); points[1] = (5, 4)\nSee: total = w + Σy = 8",
    ],
)
def test_true_promises_hold(text):
    rehearse(Tally(), notes(text))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("Press: Go far\nSee: w = -1234.56", "but it is -1234.5678"),
        ("Press: Go far\nSee: w = 1234.57", "but it is -1234.5678"),
        ("See: over = truth", "but it is data"),
        ("See: KL = 3", "but it is inf"),
        ("See: MSE = 1", "has only .*'KL'"),
    ],
)
def test_false_promise_is_caught(text, complaint):
    with pytest.raises(ValueError, match=complaint):
        rehearse(Tally(), notes(text))
