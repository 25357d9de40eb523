"""Judge a learner's function by what it does, and say what is wrong with it."""

from collections.abc import Iterable

import numpy as np

from mlteach.feedback import diagnosis, source
from mlteach.feedback.exercise import Edge, Exercise
from mlteach.feedback.hints import hint
from mlteach.feedback.outcome import ROUGHLY, Function, Outcome, Trial
from mlteach.feedback.report import Feedback, Verdict, brief, evidence

NEAR_MISS = "This is very close. Possible causes are rounding, a constant typed with few digits, or an added epsilon."
RUN_AGAIN = "run the cell again"


def judge(exercise: Exercise, answer: object) -> Feedback:
    """The feedback on an answer. A wrong answer never raises."""
    if answer is None or answer is ...:
        return Feedback("not tried", f"Write a function of ({', '.join(exercise.parameters)}) and pass it to check.")
    if not callable(answer):
        remark = "Pass the function itself, with no brackets after its name, so that it can be tried on several inputs."
        return Feedback("wrong", remark, f"Received: {brief(answer)}")

    exercise, answer = exercise.to_compare(answer)
    trials = [exercise.trial(answer, case) for case in exercise.cases]
    if all(trial.returned.value is None and trial.returned.error is None for trial in trials):
        return Feedback("not tried", "Your function gives None. If you have written an answer, did you forget return?")
    if failing := _smallest(trial for trial in trials if trial.returned.shape is None):
        return _without_numbers(answer, failing, diagnosis.outside_variable(exercise, answer, trials))
    if failing := _smallest(trial for trial in trials if not trial.agrees(max(ROUGHLY, exercise.tolerance))):
        shown = _smallest(trial for trial in trials if trial.returned.shape != trial.expected.shape) or failing
        verdict: Verdict = "wrong" if shown.returned.shape == shown.expected.shape else "wrong shape"
        return Feedback(verdict, diagnosis.explain(exercise, answer, trials) or _without_cause(shown), evidence(shown))
    if failing := _smallest(trial for trial in trials if not trial.agrees(exercise.tolerance)):
        return Feedback("wrong", NEAR_MISS, evidence(failing))

    # Only now is it true that the answer is right but for the hard inputs, as their remarks say.
    for key, cases in exercise.edges.items():
        edge = Edge(key, key) if isinstance(key, str) else key
        for case in cases:
            trials.append(exercise.trial(answer, case))
            if not trials[-1].agrees(exercise.tolerance, edge.absolute_tolerance):
                return _failed_edge(answer, edge, trials[-1])
    inputs = "the one input" if len(trials) == 1 else f"all {len(trials)} inputs"
    return Feedback("correct", f"Your function gives the right result on {inputs}.")


def _smallest(trials: Iterable[Trial]) -> Trial | None:
    def size(trial: Trial) -> int:
        return sum(value.size for value in trial.arguments.values() if isinstance(value, np.ndarray))

    return min(trials, key=size, default=None)


def _without_cause(trial: Trial) -> str:
    if trial.returned.shape != trial.expected.shape:
        return "A single number is wanted." if trial.expected.shape == () else "Compare the two shapes below."
    if np.isnan(trial.returned.numbers).any():
        return "NaN comes from steps such as 0/0, or the logarithm or root of a negative number. Find the first one."
    return "Work this input through by hand, and find the first step at which your function differs."


def _failed_edge(answer: Function, edge: Edge, trial: Trial) -> Feedback:
    returned = trial.returned
    if returned.shape is None:
        is_numerical = isinstance(returned.error, ArithmeticError | ValueError)
        return _without_numbers(answer, trial, edge.if_broken if is_numerical else "")
    if returned.shape != trial.expected.shape:
        return Feedback("wrong shape", "The shape is right for most inputs, but not this one.", evidence(trial))
    return Feedback("wrong", edge.if_finite if np.isfinite(returned.numbers).all() else edge.if_broken, evidence(trial))


def _without_numbers(answer: Function, trial: Trial, cause: str) -> Feedback:
    error, code = trial.returned.error, source.code_of(answer)
    line = source.failing_line(error, code.co_filename) if code else None
    if (unfinished := _placeholder_left(trial.returned, line, source.placeholders(code) if code else [])) is not None:
        return unfinished
    if error is None:
        remark = "Return real numbers, and check that every path through your function ends in a return."
        return Feedback("wrong", remark, evidence(trial))
    if line is not None:
        remark = hint(error) or cause or "It fails at the line below."
        return Feedback("raised", remark, f"{line}\n{evidence(trial)}", line.number)
    advice = f"It is called with the arguments ({', '.join(trial.arguments)}). Call it yourself on this input."
    return Feedback("raised", hint(error) or cause or advice, evidence(trial))


def _placeholder_left(outcome: Outcome, failed: source.Line | None, dots: list[source.Line]) -> Feedback | None:
    """Feedback if the call ran into a placeholder. One that is never reached does no harm."""
    if isinstance(outcome.error, NotImplementedError) or failed in dots:
        line = failed
    elif brief(...) in brief(outcome.value) or (dots and "ellipsis" in str(outcome.error).lower()):
        line = dots[0] if dots else None
    else:
        return None

    replace_it = f"Replace the placeholder with your answer, then {RUN_AGAIN}."
    if line is None:
        return Feedback("not tried", replace_it)
    parts = outcome.value if isinstance(outcome.value, tuple) else [outcome.value]
    nothing_returned = isinstance(outcome.error, NotImplementedError) or all(part is ... for part in parts)
    body = source.statements_beside(line)
    if nothing_returned and max(body, default=0) <= line.number:
        return Feedback("not tried", replace_it, "" if len(body) == 1 else str(line), line.number)
    remark = f"Line {line.number} still holds a placeholder. Fill it in, or delete the line if your answer is below it."
    return Feedback("not tried", remark, str(line), line.number, "Not finished")
