"""Find what explains a wrong answer. An explanation must hold on the cases and on many variations of them."""

import contextlib
import io
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import combinations, product
from numbers import Real
from types import FunctionType
from typing import Any

import numpy as np

from mlteach.feedback.exercise import Exercise, Formula, Mistake, formula
from mlteach.feedback.mistakes import FLIPPED_SIGN
from mlteach.feedback.outcome import ROUGHLY, Function, Trial, attempt, close
from mlteach.feedback.source import names_in

# Agreeing where both give NaN, or where both are right, is no sign that an answer makes a given mistake.
FEWEST_TELLING_TRIALS = 2


def explain(exercise: Exercise, answer: Function, trials: list[Trial]) -> str:
    """The remark on an outside variable, a listed mistake or a pattern in the results, or "" if none fits."""
    if remark := outside_variable(exercise, answer, trials):
        return remark
    if not _named_mistakes(exercise, trials) and not _pattern(trials, exercise.tolerance):
        return ""  # so that a slow answer is not run on the variations for nothing
    with contextlib.redirect_stdout(io.StringIO()):  # a learner who prints has already seen it once for each case
        trials = trials + [
            Trial(arguments, expected, attempt(answer, arguments.values()))
            for arguments, expected in exercise.varied_inputs
        ]
    wrong = [trial for trial in trials if not trial.agrees(max(ROUGHLY, exercise.tolerance))]
    if sum(np.isfinite(trial.returned.numbers).any() for trial in wrong) < FEWEST_TELLING_TRIALS:
        return ""
    return _named_mistakes(exercise, trials) or _pattern(trials, exercise.tolerance)


def outside_variable(exercise: Exercise, answer: Function, trials: Sequence[Trial]) -> str:
    """Name a global variable if the answer becomes right once that is set to an argument, or to its length."""
    if not isinstance(answer, FunctionType) or answer.__closure__:
        return ""

    def is_right(name: str, parameter: str, measure: Function, trial: Trial) -> bool:
        names = answer.__globals__ | {name: attempt(measure, [trial.arguments.get(parameter)]).value}
        mended = FunctionType(answer.__code__, names, argdefs=answer.__defaults__)
        with contextlib.redirect_stdout(io.StringIO()):
            return replace(trial, returned=attempt(mended, trial.arguments.values())).agrees(exercise.tolerance)

    used = names_in(answer.__code__)
    outside = [name for name in used if isinstance(answer.__globals__.get(name), Real | np.ndarray)]
    measures: list[Callable[..., Any]] = [copy, len]
    for name, parameter, measure in product(outside, exercise.parameters, measures):
        if all(is_right(name, parameter, measure, trial) for trial in trials):
            return f"Your function uses {name}, which is set outside it. Use its own arguments instead."
    return ""


def _named_mistakes(exercise: Exercise, trials: Sequence[Trial]) -> str:
    """The remarks of the fewest mistakes that give the answer's result on every trial."""
    for mistakes in _suspects(exercise):
        wrong = formula(exercise.reference)
        for mistake in mistakes:
            wrong = mistake.apply(wrong)
        if _explains(wrong, trials, max(ROUGHLY, exercise.tolerance)):
            if len(mistakes) == 1:
                return mistakes[0].remark
            return "There are two things to mend. (1) {} (2) {}".format(*(mistake.remark for mistake in mistakes))
    return ""


def _suspects(exercise: Exercise) -> Iterator[tuple[Mistake, ...]]:
    rules = [*exercise.rules(), FLIPPED_SIGN]
    yield from combinations(rules, 1)
    scalings = [rule for rule in rules if rule.aspect]
    yield from ((first, second) for first, second in combinations(scalings, 2) if first.aspect != second.aspect)


def _explains(wrong: Formula, trials: Sequence[Trial], tolerance: float) -> bool:
    return all(close(trial.returned.numbers, attempt(wrong, [trial.arguments]).numbers, tolerance) for trial in trials)


def _pattern(trials: Sequence[Trial], tolerance: float) -> str:
    if all(trial.returned.shape == trial.expected.shape for trial in trials):
        return _pattern_of_values(trials, tolerance)
    reductions: dict[str, Function] = {"average them": np.mean, "add them up": np.sum}
    for cure, reduce in reductions.items():
        totals = (attempt(reduce, [trial.returned.numbers]) for trial in trials)
        if all(replace(trial, returned=total).agrees(ROUGHLY) for trial, total in zip(trials, totals, strict=True)):
            return f"The terms are right, but a single number is wanted: {cure}."
    return ""


def _pattern_of_values(trials: Sequence[Trial], tolerance: float) -> str:
    returned = np.concatenate([trial.returned.numbers for trial in trials])
    expected = np.concatenate([trial.expected.numbers for trial in trials])
    if np.all(returned == returned[0]):
        return "Your function gives the same result for every input tried. Compute it from the arguments."
    largest = np.argmax(np.abs(expected))
    with np.errstate(all="ignore"):
        offset, factor = returned[largest] - expected[largest], returned[largest] / expected[largest]
        if close(returned - offset, expected, tolerance):
            direction = "high" if offset > 0 else "low"
            return f"Every result is {abs(offset):.4g} too {direction}. Look for a missing or extra constant."
        if close(returned / factor, expected, tolerance):
            return f"Every result is {factor:.4g} times what it should be. Look for a missing or extra factor."
    return ""
