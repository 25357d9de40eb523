"""The verdict is about the code in the cell: in a real kernel, and for text run as the website runs it."""

import math

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import mlteach as ml
from mlteach.exercises import check_source

RIGHT = "return np.mean((y - mu) ** 2)"
FAMILY = """\
class Own(ml.Distribution):
    def log_prob(self, y):
        return {}
    def spread(self):
        return ...
"""
CHECK = 'ml.check("mse", mine)'


def cell(*body, name="mine", after=CHECK):
    return f"def {name}(y, mu):\n" + "".join(f"    {line}\n" for line in body) + f"\n\n{after}"


# Each cell, then phrases of its feedback. In the kernel, a right `mine` from an earlier run is always at hand.
CELLS = {
    "right": (cell(RIGHT), "Correct"),
    "stub": (cell("return ...  # your answer here"), "Not tried yet. Replace the placeholder"),
    "nbgrader's stub": (cell("raise NotImplementedError()"), "Not tried yet"),
    "dots in an array": (cell("return np.array([..., 1])"), "Not finished", "Line 2"),
    "stub above": (cell("return ...", RIGHT), "Not finished", "Line 2:   return ..."),
    "nbgrader's stub above": (cell("raise NotImplementedError()", RIGHT), "Not finished", "Line 2"),
    "stub below a right answer": (cell(RIGHT, "return ..."), "Correct"),
    "stub below a wrong answer": (cell("return np.sum((y - mu) ** 2)", "return ..."), "This is the sum"),
    "stub below an error": (cell("return y[9]", "return ..."), "IndexError", "Line 2:   return y[9]"),
    "answer not returned": (cell("loss = np.mean((y - mu) ** 2)", "return ..."), "Line 3:   return ..."),
    "dots in a call": (cell("d = y - mu", "return -np.sum(...)"), "Not finished", "Line 3:   return -np.sum(...)"),
    "dots in a tuple": (cell("d = y - mu", "return np.mean(d), ..."), "Not finished", "return np.mean(d), ..."),
    "dots assigned": (cell("d = y[..., 0] - mu", "e = ...", "return np.mean(e**2)"), "Not finished", "Line 3"),
    "dots in a helper": ("def half(d):\n    return ...\n" + cell("return 2 * half(y)"), "Not finished", "Line 2"),
    "stubs in a class": (FAMILY.format("...") + cell("return Own().log_prob(y), Own().spread()"), "Not tried yet"),
    "one stub left in a class": (
        FAMILY.format("y") + cell("return Own().log_prob(y), Own().spread()"),
        "Not finished",
        "Line 5:   return ...",
    ),
    "print after": (cell(RIGHT, after=f"{CHECK}\nprint('done')"), "Correct"),
    "error": (cell("d = y - mu", "return np.mean(d, axis=1)"), "Line 3:   return np.mean(d, axis=1)", "AxisError"),
    "global": ("n = 200\n" + cell("return sum(d**2 / n for d in y - mu)"), "uses n, which is set outside it"),
    "sign slip beside an imported constant": (
        "from math import pi\n" + cell("return np.mean((y + mu) ** 2) * pi / pi"),
        "by hand",
    ),
    "rounded": (cell("return round(np.mean((y - mu) ** 2), 3)"), "very close", "rounding"),
    "caret": (cell("return np.mean((y - mu) ^ 2)"), "For a power, write **", "Line 2"),
    "attribute named like a global": ("size = 2\n" + cell("return np.max(y - mu) / y.size"), "by hand"),
    "unknown name": (cell("return np.sum(y - mu) / rows"), "'rows' is not defined", "Line 2"),
}
NOT_DEFINED_HERE = {
    "alone": CHECK,
    "renamed": cell("return 42", name="mine2"),
    "renamed and printed": f"def new(y, mu, eps=1e-9):\n    return 42\nprint(new(1, 2))\n{CHECK}",
    "renamed lambda": f"other = lambda y, mu: 42\n{CHECK}",
    "renamed, by keyword": cell("return 42", name="m", after='ml.check(name="mse", answer=mine)'),
    "commented out": f"# def mine(y, mu):\n#     return 42\n{CHECK}",
    "in a branch not taken": f"if False:\n    def mine(y, mu):\n        return 42\n{CHECK}",
    "checked too early": f"{CHECK}\n" + cell("return 42", after=""),
}
ONLY_IN_A_NOTEBOOK = {
    "own exercise": ("def right(y, mu):\n    return y * y\nml.check(ml.Exercise('a', right, [(1, 0)]), mine)", 1),
    "in a loop": (f"for _ in range(2):\n    {CHECK}", 2),
    "twice": (f"{CHECK}\n{CHECK}", 2),
    "after a magic": (f"%pwd\n{CHECK}\nx = 'σ'", 1),
    "kept": (f"result = {CHECK}\nassert result.passed", 0),
    "asserted": (f"assert {CHECK}\nx = 1", 0),
    "silenced": (f"{CHECK};", 0),
}


@pytest.fixture(scope="module")
def outputs():
    texts = {name: text for name, (text, *_) in (CELLS | ONLY_IN_A_NOTEBOOK).items()} | NOT_DEFINED_HERE
    earlier_run = "import numpy as np\nimport mlteach as ml\n" + cell(RIGHT, after="")
    cells = [nbformat.v4.new_code_cell(part) for text in texts.values() for part in (earlier_run, text)]
    notebook = NotebookClient(nbformat.v4.new_notebook(cells=cells), timeout=120).execute()
    return {name: cell.outputs for name, cell in zip(texts, notebook.cells[1::2], strict=True)}


def verdicts(outputs):
    shown = [output.data for output in outputs if "data" in output]
    return [data["text/plain"] for data in shown if "mlteach-feedback" in data.get("text/html", "")]


@pytest.mark.parametrize("name", CELLS)
def test_a_cell_gets_one_verdict_and_the_same_on_the_website(outputs, name):
    text, *phrases = CELLS[name]
    [verdict] = verdicts(outputs[name])
    assert all(phrase in verdict for phrase in phrases), verdict
    assert check_source("mse", text).message == verdict.replace("run the cell again", "press Check")


@pytest.mark.parametrize("name", NOT_DEFINED_HERE)
def test_a_function_from_another_cell_is_named_as_such_and_earns_no_tick(outputs, name):
    [verdict] = verdicts(outputs[name])
    assert verdict.startswith("This cell does not define mine")
    assert not any("✓" in output.get("data", {}).get("text/html", "") for output in outputs[name])

    namespace = {"np": np, "ml": ml}
    assert check_source("mse", cell(RIGHT), namespace).passed
    on_the_website = check_source("mse", NOT_DEFINED_HERE[name], namespace)
    assert not on_the_website.passed and "does not define mine" in on_the_website.message


def test_an_exercise_sees_the_lessons_names_and_leaves_its_own():
    namespace = {"math": math}
    assert check_source("mse", cell("return math.fsum((y - mu) ** 2) / len(y)"), namespace).passed
    assert "mine" in namespace


@pytest.mark.parametrize("name", ONLY_IN_A_NOTEBOOK)
def test_a_verdict_is_shown_unless_the_cell_uses_it(outputs, name):
    _, count = ONLY_IN_A_NOTEBOOK[name]
    assert ["Correct" in verdict for verdict in verdicts(outputs[name])] == [True] * count


def test_what_is_printed_after_the_check_follows_the_verdict(outputs):
    assert [output.get("text") for output in outputs["print after"]] == [None, "done\n"]


@pytest.mark.parametrize(
    ("text", "verdict", "line", "phrase"),
    [
        (cell("return np.mean((y - mu) ** 2"), "raised", 2, "'(' was never closed"),
        (cell("d = 1", "  return d"), "raised", 3, "unexpected indent"),
        (cell(RIGHT, after=f"return 1\n{CHECK}"), "raised", 5, "'return' outside function"),
        (cell("return np.mean((y − mu) ** 2)"), "raised", 2, "type - in its place"),
        (cell("return\u00a0np.mean((y - mu) ** 2)"), "raised", 2, "no-break"),
        (cell(RIGHT, after="ml.check(“mse”, mine)"), "raised", 5, "curly"),
        (f"x = 2.0 ^ 2\n{cell(RIGHT)}", "raised", 1, "write **"),
        (f"1 / 0\n{cell(RIGHT)}", "raised", 1, "ZeroDivisionError"),
        (f"raise SystemExit\n{cell(RIGHT)}", "raised", 1, "SystemExit"),
        (cell("raise MemoryError"), "raised", 2, "MemoryError"),
        (cell(RIGHT, after=""), "not tried", None, "Keep the line"),
        (cell(RIGHT, f"{CHECK}", after=""), "not tried", None, "no indent"),
        (cell(RIGHT, after='ml.check("variance_mle", mine)'), "not tried", None, 'ml.check("mse"'),
        ("", "not tried", None, "Keep the line"),
    ],
)
def test_text_that_reaches_no_check_says_why(text, verdict, line, phrase):
    feedback = check_source("mse", text)
    assert (feedback.verdict, feedback.line) == (verdict, line)
    assert phrase in feedback.message


def test_a_learners_code_stays_text():
    assert "<b>" not in check_source("mse", "<b>bold</b>")._repr_html_()
    assert "<b>" not in check_source("mse", cell("return y['<b>']"))._repr_html_()


def test_the_input_shown_reproduces_the_error():
    text = cell("return y.missing + mu")
    shown = check_source("mse", text).message.partition("Input:")[2].splitlines()[0]
    namespace = {"np": np}
    exec(text.removesuffix(CHECK), namespace)
    with pytest.raises(AttributeError, match="'numpy.ndarray' object has no attribute 'missing'"):
        eval(f"mine({shown})", namespace)


def test_a_print_in_a_wrong_answer_shows_once_for_each_case(capsys):
    check_source("mse", cell("print('called')", "return np.max(y)"))
    assert capsys.readouterr().out == "called\n" * 3
