"""The exercises in Chromium: editing, checking and keeping answers."""

import json

import nbformat
import pytest
from playwright.sync_api import expect

from tools.lessons.build import lesson_cells
from tools.lessons.source import find_sources
from tools.site.extension import exercise_names

pytestmark = pytest.mark.distribution

SOURCE = find_sources(["01"])[0]
LESSON = f"notebooks/{SOURCE.stem}.html"
NAME, OTHER_NAME = exercise_names()[SOURCE.stem][:2]
KEY = f"mlteach:/course/:{SOURCE.stem}/{NAME}"


def exercise_cells(source, *, solved):
    return [cell.text for cell in lesson_cells(source, solved=solved) if cell.role == "exercise"]


STUB, SOLUTION = (exercise_cells(SOURCE, solved=solved)[0] for solved in (False, True))


def exercise_on(page, name=NAME):
    return page.locator(f".live-exercise[data-name='{name}']")


def editor_on(page, name=NAME):
    return exercise_on(page, name).locator("textarea")


def check(page, text):
    """The verdict on `text`."""
    editor_on(page).fill(text)
    editor_on(page).press("Shift+Enter")
    return exercise_on(page).and_(page.locator("[data-verdict]")).get_attribute("data-verdict")


def without_python(page):
    page.add_init_script("delete window.WebAssembly")
    page.on("dialog", lambda dialog: dialog.accept())


def test_every_solution_passes_and_every_stub_is_not_tried(site, open_page):
    page = open_page("site/index.html")
    python = page.evaluate_handle("import('./live/checker.js').then(checker => checker.prepare())")
    for source in find_sources():
        names = exercise_names()[source.stem]
        html = (site / "notebooks" / f"{source.stem}.html").read_text(encoding="utf-8")
        assert html.count('class="live-exercise"') == len(names)
        for solved, verdict in (False, "not tried"), (True, "correct"):
            for name, text in zip(names, exercise_cells(source, solved=solved), strict=True):
                feedback = python.evaluate("(python, request) => python.ask(...request)", ["check", name, text])
                assert feedback["verdict"] == verdict, (name, feedback["html"])


def test_bad_answers_are_explained_and_the_page_goes_on(open_page):
    page = open_page(LESSON)
    exercise = exercise_on(page)
    feedback, printed = exercise.locator(".live-feedback"), exercise.locator(".live-printed")
    assert editor_on(page).input_value() == STUB
    exercise.get_by_role("button", name="Check").click()
    feedback.get_by_text("Not tried").wait_for()

    assert check(page, f"x = 1\ny = = 2\n{SOLUTION}") == "raised"
    assert exercise.locator(".faulty").inner_text() == "2"

    markup = "<img src=x id=injected></textarea>$x$"
    assert check(page, f"print({markup!r})\nraise ValueError({markup!r})") == "raised"
    assert markup in printed.inner_text() and markup in feedback.inner_text()
    assert page.locator("#injected").count() == 0

    assert check(page, "while True:\n    print('again')") == "none"
    assert "loop that never ends" in feedback.inner_text()
    assert printed.inner_text().startswith("again\nagain") and len(printed.inner_text()) < 6000

    assert check(page, "hoard = []\nwhile True:\n    hoard.append(np.empty(10**7))") == "raised"
    assert "MemoryError" in feedback.inner_text()

    assert check(page, "import scipy.special") == "raised"
    assert "needs SciPy" in feedback.inner_text()

    check(page, "np.log = np.sum = None")
    assert check(page, SOLUTION) == "correct"
    explorer = page.locator(".live-explorer[data-state=live]").first
    assert explorer.evaluate("element => element.explorer.request({press: 'Reset'})")["numbers"]


def test_work_survives_a_reload_and_shows_as_progress(open_page):
    page = open_page(LESSON)
    assert check(page, SOLUTION) == "correct"
    editor_on(page, OTHER_NAME).fill("half an ans")
    without_python(page)
    page.reload()
    assert (editor_on(page).input_value(), editor_on(page, OTHER_NAME).input_value()) == (SOLUTION, "half an ans")
    expect(exercise_on(page).locator(".live-status")).to_have_text("✓ Passed")
    stored = json.loads(page.evaluate("key => localStorage[key]", KEY))
    assert stored == {"version": 1, "answer": SOLUTION, "passed": True}

    contents = page.context.new_page()
    contents.goto("site/index.html")
    progress = contents.locator(f".toctree-wrapper li:has(a[href*='{SOURCE.stem}']) .live-progress")
    expect(progress).to_have_text(f"1 of {len(exercise_names()[SOURCE.stem])} passed")
    editor_on(page).fill(f"{SOLUTION} + 1")
    expect(progress).to_contain_text("0 of")


def test_resets_reach_one_exercise_one_lesson_or_one_course(open_page):
    page = open_page(LESSON, without_python)
    other_course = page.context.new_page()
    without_python(other_course)
    other_course.goto(f"../another/{LESSON}")
    editor_on(other_course).fill("theirs")
    assert editor_on(page).input_value() == STUB

    editor_on(page).fill("one")
    editor_on(page, OTHER_NAME).fill("two")
    exercise_on(page).get_by_role("button", name="Reset").click()
    page.reload()
    assert (editor_on(page).input_value(), editor_on(page, OTHER_NAME).input_value()) == (STUB, "two")
    page.get_by_role("button", name="Reset this lesson").click()
    expect(editor_on(page, OTHER_NAME)).to_have_value(exercise_cells(SOURCE, solved=False)[1])

    editor_on(page).fill("three")
    page.goto("site/index.html")
    page.get_by_role("button", name="Reset all my answers").click()
    keys = page.evaluate("Object.keys(localStorage).filter(key => key.startsWith('mlteach'))")
    assert keys == [KEY.replace("/course/", "/another/")]


@pytest.mark.parametrize(
    ("script", "warning"),
    [
        ("Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied') }})", "does not let"),
        ("Storage.prototype.setItem = () => { throw new Error('quota') }", "refused"),
        (f"""localStorage[{KEY!r}] ??= '{{"version": 2}}'""", "newer version"),
    ],
    ids=["forbidden", "full", "newer"],
)
def test_an_answer_that_cannot_be_kept_says_so_and_can_be_downloaded(open_page, script, warning):
    page = open_page(LESSON, lambda page: (without_python(page), page.add_init_script(script)))
    editor_on(page).fill("σ = '</script>'")
    expect(exercise_on(page).locator(".live-warning")).to_contain_text(warning)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download with my answers").click()
    assert download.value.suggested_filename == f"{SOURCE.stem}.ipynb"
    notebook = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(notebook)
    expected = [cell.text for cell in lesson_cells(SOURCE)]
    expected[expected.index(STUB)] = "σ = '</script>'"
    assert [cell.source for cell in notebook.cells] == expected
    if warning == "newer version":
        assert page.evaluate("key => localStorage[key]", KEY) == '{"version": 2}'


def test_the_editor_indents_and_lets_the_keyboard_out(open_page):
    page = open_page(LESSON, without_python)
    editor, keyboard = editor_on(page), page.keyboard
    editor.focus()
    keyboard.press("Tab")
    expect(exercise_on(page).get_by_role("button", name="Check")).to_be_focused()

    editor.fill("")
    keyboard.type("def f(x):\nif x:  # why\nreturn 1\n")
    keyboard.press("Backspace")
    keyboard.type("return 2")
    text = "def f(x):\n    if x:  # why\n        return 1\n    return 2"
    assert editor.input_value() == text
    keyboard.press("Control+a")
    keyboard.press("Tab")
    assert editor.input_value().splitlines() == [f"    {line}" for line in text.splitlines()]
    keyboard.press("Shift+Tab")
    assert editor.input_value() == text
    keyboard.press("Control+z")
    assert editor.input_value().startswith("    def")
    keyboard.press("Escape")
    keyboard.press("Tab")
    expect(editor).not_to_be_focused()
