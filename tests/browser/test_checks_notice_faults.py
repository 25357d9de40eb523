"""How the build's notebooks look, and proof that the checks on the lessons can fail."""

import nbformat
import pytest

from tools.lessons.build import execute
from tools.lessons.outputs import WIDGET_VIEW
from tools.lessons.questions import expand_questions
from tools.lessons.source import Cell


def markdown(text, place=None, role=None):
    return Cell("specimen", "markdown", text, role, place)


def code(text, place=None, role=None):
    return Cell("specimen", "code", text, role, place)


EXPLORE = """import mlteach as ml
ml.explore(lambda x, w, b: ml.Normal(w * x + b, 1), [0, 1, 2], [0.5, 1, 3], w=(-1, 3), b=(-2, 2))"""

SOUND = [
    markdown("# Title\n\nWords and $x^2$", "slide"),
    markdown("Which?\n\n- [ ] a < b\n  As $a_1 < b_1$.\n- [x] a > b\n  $$a_1 > b_1$$", role="predict"),
    code(EXPLORE, role="explorer"),
    markdown("Derive it.", role="derivation"),
    markdown("Try $u_1 * v_1 * w$.", role="hint"),
    markdown("$$a < b$$\n\n```python\nprint(a < b)\n```", role="solution"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("specimens")


def built(cells, path):
    nbformat.write(execute(list(expand_questions(cells)), path.parent), path)
    return path


@pytest.fixture(scope="module")
def sound(folder):
    return built(SOUND, folder / "sound.ipynb")


@pytest.mark.parametrize("trusted", [False, True], ids=["untrusted", "trusted"])
def test_stills_and_collapsed_blocks_render(lab, sound, trusted):
    with lab.open(sound, trusted=trusted) as tab:
        assert tab.page.evaluate("lab.cells()[2].model.trusted") == trusted
        assert len(tab.stills()) == 1
        assert tab.page.locator(".jp-Cell details:not([open]) mjx-container").count() == 4
        assert tab.broken_formulas() == []
        listing = tab.page.locator("details pre code")
        assert not listing.is_visible()
        tab.page.locator("summary", has_text="Worked solution").click()
        assert listing.inner_text().strip() == "print(a < b)"


def test_broken_formulas_are_noticed(lab, folder):
    with lab.open(
        built([markdown(r"$\nosuchmacro$ and $\frac{1}$"), markdown("A lone $ sign")], folder / "bad.ipynb")
    ) as tab:
        assert len(tab.broken_formulas()) == 3


def test_a_dead_widget_and_an_error_are_noticed(lab, folder):
    dead = nbformat.v4.new_output("display_data", {WIDGET_VIEW: {"model_id": "gone", "version_major": 2}})
    notebook = execute([code("1")], folder)
    notebook.cells[0].update(source="1 / 0", outputs=[dead])
    nbformat.write(notebook, folder / "dead.ipynb")
    with lab.open(folder / "dead.ipynb", trusted=True) as tab:
        assert "model not found" in "".join(tab.errors())
        tab.run_all()
        assert "ZeroDivisionError" in "".join(tab.errors())
