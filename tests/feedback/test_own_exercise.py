"""A lecturer's own exercise: it gets the same feedback, and a faulty one is refused."""

import itertools
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mlteach as ml

CASES = [([1.0, 2.0, 6.0], [2.0, 2.0, 3.0]), ([0.5, -1.5], [2.0, 1.0])]


def mae(y, mu):
    return np.mean(np.abs(y - mu))


@pytest.mark.parametrize(
    ("changes", "phrase"),
    [
        ({"cases": []}, "no list of cases"),
        ({"cases": None}, "no list of cases"),
        ({"cases": [[1.0, 2.0]]}, "not a tuple"),
        ({"cases": [(1.0, 2.0, 3.0)]}, "3 arguments"),
        ({"cases": [(1.0,)]}, "reference that raises TypeError"),
        ({"reference": lambda y, mu: y[7]}, "reference that raises IndexError"),
        ({"reference": lambda y, mu: None}, "gives None"),
        ({"reference": lambda y, mu: np.log(-y)}, "where numbers are needed"),
        ({"reference": lambda y, mu, count=itertools.count(): next(count)}, "two different results"),  # noqa: B008
        ({"reference": 0.5}, "reference function itself"),
        ({"name": mae}, "name in quotes"),
        ({"edges": {"Mind the gap.": [([np.nan], [1.0])]}}, "where numbers are needed"),
        ({"edges": {"Mind the gap.": 2.0}}, "dictionary of lists"),
        ({"edges": CASES}, "dictionary"),
        ({"mistakes": [("Swapped.", lambda y, mu: mae(mu, y))]}, "same numbers as the reference .*Swapped"),
        ({"mistakes": [ml.mistakes.SWAPPED_KL]}, "same numbers as the reference"),
        ({"mistakes": [("Broken.", lambda y: 0)]}, "fails.*Broken"),
        ({"mistakes": ml.mistakes.sigma_arguments("sigma")}, "fails"),
        ({"mistakes": [ml.mistakes.sigma_arguments("mu")]}, "Put a star"),
        ({"mistakes": [ml.mistakes.OVERFLOW]}, "neither a rule"),
        ({"mistakes": ml.mistakes.SUM_FOR_MEAN}, "in a list"),
        ({"tolerance": 0}, "tolerance"),
        ({"fixed": ["sigma"]}, "names from"),
    ],
)
def test_a_faulty_exercise_is_refused(changes, phrase):
    with pytest.raises(ValueError, match=phrase):
        ml.Exercise(**{"name": "mae", "reference": mae, "cases": CASES} | changes)


@pytest.mark.parametrize("kind", [np.array, pd.Series, lambda values: [round(value) for value in values]])
def test_cases_may_be_arrays_columns_or_whole_numbers(kind):
    cases = [tuple(map(kind, case)) for case in CASES]
    exercise = ml.Exercise("mae", mae, cases, [ml.mistakes.SUM_FOR_MEAN])
    assert ml.check(exercise, lambda y, mu: abs(y - mu).mean())
    assert "This is the sum" in ml.check(name=exercise, answer=lambda y, mu: abs(y - mu).sum()).message


def test_results_may_have_parts_of_different_shapes():
    exercise = ml.Exercise("parts", lambda x: (2 * x, x.sum()), [([1.0, 2.0],)])
    assert ml.check(exercise, lambda x: [[2, 4], 3])
    assert ml.check(exercise, lambda x: [2, 4, 3]).verdict == "wrong shape"


def test_a_mistake_that_fits_by_chance_is_not_named():
    exercise = ml.Exercise("mae", mae, CASES[:1], [("This is the largest miss.", lambda y, mu: abs(y - mu).max())])
    assert "largest miss" in ml.check(exercise, lambda y, mu: abs(y - mu).max()).message
    assert "largest miss" not in ml.check(exercise, lambda y, mu: y[-1] - mu[-1]).message


def test_a_seed_catches_an_answer_that_has_learnt_the_cases():
    exercise = ml.Exercise("mae", mae, CASES)

    def learnt(y, mu):
        return {3: 4 / 3, 2: 2.0}[len(y)]

    assert ml.check(exercise, learnt)
    assert not ml.check(exercise, learnt, seed=1)
    assert ml.check(exercise, mae, seed=1)
    assert ml.check(exercise, learnt, seed=1) == ml.check(exercise, learnt, seed=1)
    assert ml.check(exercise, learnt, seed=1) != ml.check(exercise, learnt, seed=2)


def test_a_seed_is_refused_when_nothing_can_vary():
    with pytest.raises(ValueError, match="No other inputs"):
        ml.check(ml.Exercise("length", lambda text: len(text), [("abc",)]), len, seed=1)


def test_variations_keep_what_makes_an_input_valid():
    rows, joint = [[0.2, 0.0, 0.8], [0.5, 0.25, 0.25]], [[0.1, 0.2], [0.3, 0.4]]
    case = (rows, joint, np.log([0.9, 0.1]), 0.95, [-3.0, 0.0, 2.0], [2, 0], [1.0, 2.0, 3.0])
    exercise = ml.Exercise("all", lambda rows, joint, log_p, p, z, labels, grid: p, [case], fixed=["grid"])
    others = exercise.other_cases(seed=1)
    assert len({other[3] for other in others}) == 10
    for rows, joint, log_p, p, z, labels, grid in others:
        np.testing.assert_allclose([*rows.sum(axis=1), joint.sum(), np.exp(log_p).sum()], 1)
        assert rows[0, 1] == 0 and 0 < p < 1
        assert (list(np.sign(z)), list(labels), list(grid)) == ([-1, 0, 1], [2, 0], [1, 2, 3])


def test_the_documented_example_gives_the_documented_feedback(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "exercises.md").read_text(encoding="utf-8")
    exercise, cell, message, *_ = re.findall(r"```\w+\n(.*?)\n```", page, re.DOTALL)
    (tmp_path / "week3.py").write_text(exercise, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    *definition, check = cell.splitlines()
    for setup in (exercise, "from week3 import mae"):
        namespace = {"np": np, "ml": ml}
        exec("\n".join([setup, *definition]), namespace)
        assert eval(check, namespace).message == message
