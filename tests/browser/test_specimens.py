"""How the build's notebooks look and present, and proof that the checks on the lessons can fail."""

import nbformat
import pytest

from tools.build_lessons import execute
from tools.lesson_source import Cell
from tools.outputs import WIDGET_VIEW
from tools.presenter import PROJECTOR, presenting
from tools.questions import expand_questions
from tools.screenshots import photograph


def markdown(text, place=None, role=None):
    return Cell("specimen", "markdown", text, role, place)


def code(text, place=None, role=None):
    return Cell("specimen", "code", text, role, place)


EXPLORE = """import mlteach as ml
ml.explore(lambda x, w, b: ml.Normal(w * x + b, 1), [0, 1, 2], [0.5, 1, 3], w=(-1, 3), b=(-2, 2))"""

SOUND = [
    markdown("# Title\n\nWords and $x^2$", "slide"),
    code("print('together')", "same"),
    markdown("Off the slides"),
    markdown("First step", "step"),
    markdown("With the first step", "same"),
    markdown("Second step", "step"),
    markdown("Which?\n\n- [ ] a < b\n  As $a_1 < b_1$.\n- [x] a > b\n  $$a_1 > b_1$$", role="predict"),
    code(EXPLORE, role="explorer"),
    markdown("Derive it.", role="derivation"),
    markdown("Try $u_1 * v_1 * w$.", role="hint"),
    markdown("$$a < b$$\n\n```python\nprint(a < b)\n```", role="solution"),
    markdown("## Last", "slide"),
    markdown("With the last", "same"),
    markdown("Last step", "step"),
    markdown("With the last step", "same"),
]

LONG_TEXT = "\n\n".join(["A line."] * 20)
FAULTY = [
    markdown("# This one fits", "slide"),
    markdown(LONG_TEXT, "slide"),
    markdown(f"$${' + '.join(['x_i^2'] * 40)}$$", "slide"),
    markdown(f"Fits while closed\n\n- [x] Short\n  Yes.\n- [ ] Long\n  {'No. ' * 400}", role="predict"),
    code(f"words = '{'word ' * 40}'", "slide"),
    markdown("Fits until its step", "slide"),
    markdown(LONG_TEXT, "step"),
    markdown(r"$\nosuchmacro$ and $\frac{1}$"),
    markdown("<details><summary>Hidden</summary>\n\nA lone $ sign\n\n</details>"),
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


@pytest.fixture(scope="module")
def running(lab, sound):
    with lab.open(sound) as tab:
        tab.run_all()
        yield tab


def font_size(locator):
    return locator.first.evaluate("node => parseFloat(getComputedStyle(node).fontSize)")


@pytest.mark.parametrize("trusted", [False, True], ids=["untrusted", "trusted"])
def test_stills_and_collapsed_blocks_render(lab, sound, trusted):
    with lab.open(sound, trusted=trusted) as tab:
        assert tab.page.evaluate("lab.cells()[7].model.trusted") == trusted
        assert len(tab.stills()) == 1
        assert tab.page.locator(".jp-Cell details:not([open]) mjx-container").count() == 4
        assert tab.broken_formulas() == []
        listing = tab.page.locator("details pre code")
        assert not listing.is_visible()
        tab.page.locator("summary", has_text="Worked solution").click()
        assert listing.inner_text().strip() == "print(a < b)"


def test_steps_appear_one_by_one_with_their_companions(running):
    with presenting(running) as deck:
        steps = [slide.steps for slide in deck]
    assert steps[:3] == [[[0, 1], [0, 1, 3, 4], [0, 1, 3, 4, 5]], [[6]], [[7]]]
    assert (steps[3][0], steps[3][-1]) == ([11, 12], [11, 12, 13, 14])


def test_text_is_large_and_explorer_code_hidden_only_while_presenting(running):
    words = running.page.locator(".jp-RenderedMarkdown p")
    explorer_code = running.page.locator(".jp-Cell:has(.mlteach-explorer) .jp-Cell-inputWrapper")
    with presenting(running) as deck:
        next(slide for slide in deck if slide.locate(".mlteach-explorer").count())
        assert font_size(words) == 28
        assert font_size(running.explorers.locator(".widget-label:visible")) == 20
        assert running.explorers.bounding_box()["width"] > 0.9 * PROJECTOR["width"]
        assert not explorer_code.is_visible()
        assert running.page.locator(".jp-InputPrompt:visible, .jp-cell-toolbar:visible").count() == 0
    assert font_size(words) < 20
    assert explorer_code.is_visible()


def test_keys_work_straight_after_a_drag_and_after_a_click_on_the_picture(running):
    def press(key, cell):
        running.page.keyboard.press(key)
        running.page.wait_for_function("cell => lab.activeCell() === cell", arg=cell, timeout=30_000)

    with presenting(running) as deck:
        next(slide for slide in deck if slide.locate(".mlteach-explorer").count())
        assert running.slider_changes_picture(running.explorers)
        press("Space", 11)
        press("ArrowLeft", 7)
        running.explorers.get_by_role("button", name="Reset").click()
        running.explorers.locator(".mlteach-picture").click()
        press("ArrowRight", 11)


def test_a_notification_does_not_cover_the_navigation(running):
    notification = running.page.locator(".Toastify__toast")
    running.page.evaluate(
        "jupyterapp.commands.execute('apputils:notify', {message: 'News', options: {autoClose: false}})"
    )
    notification.wait_for()
    with presenting(running):
        running.page.locator(".jp-deck-mod-direction-forward").click(timeout=30_000)
        assert running.call("activeCell") == 3
    notification.locator(".jp-Notification-Toast-Close").click()
    notification.wait_for(state="detached")


def test_screenshots_report_each_fault_and_only_those(lab, folder):
    with lab.open(built(FAULTY, folder / "faulty.ipynb")) as tab:
        faults = photograph(tab, folder, "99")
    slides = {fault.split()[1] for fault in faults if fault.startswith("slide")}
    assert slides == {"02", "03", "04b", "05", "06"}
    formulas = "\n".join(fault for fault in faults if fault.startswith("broken formula"))
    assert all(part in formulas for part in ("nosuchmacro", "frac", "A lone $ sign"))
    saved = {path.stem for path in folder.glob("99_*.png")}
    assert saved >= {"99_page_01", "99_page_02", "99_slide_04a", "99_slide_06", "99_sheet_01"}


def test_a_dead_widget_and_an_error_are_noticed(lab, folder):
    dead = nbformat.v4.new_output("display_data", {WIDGET_VIEW: {"model_id": "gone", "version_major": 2}})
    notebook = execute([code("1")], folder)
    notebook.cells[0].update(source="1 / 0", outputs=[dead])
    nbformat.write(notebook, folder / "dead.ipynb")
    with lab.open(folder / "dead.ipynb", trusted=True) as tab:
        assert "model not found" in "".join(tab.errors())
        tab.run_all()
        assert "ZeroDivisionError" in "".join(tab.errors())
