"""What happens in front of a class: cells re-run, kernels restarted, values typed, windows narrowed."""

import nbformat
import pytest
from playwright.sync_api import expect

from tools.rig.browser import LAPTOP
from tools.rig.lab import PATIENCE_SECONDS

expect.set_options(timeout=1000 * PATIENCE_SECONDS / 3)

CELLS = [
    "import mlteach as ml\nsigma, later = 1, [2, 1]",
    "ml.explorers.first_look()",
    "ml.explorers.first_look()",
    """
import pandas as pd

def model(x, w, b):
    if w > 1.5:
        raise RuntimeError("<b>too</b> $steep$")
    return ml.Normal(w * x + b, 1)

x = pd.Series([0, 1, 2], name="$ < $")
ml.explore(lambda x, b, c, w: model(x, w, b + c), x, [0, 1, 3], b=(0, 1), c=(0, 1), w=(0, 2))
""",
    "from ipywidgets.widgets.widget import _instances\nprint(len(_instances))",
    "level = ml.explore(lambda x, mean: ml.Normal(mean, sigma), None, [0, 1, 3], mean=(-1, 2.25))\nlevel",
    "print(level.settings['mean'])",
    "sigma = later.pop()",
    """
import time
import ipywidgets

picture = ml.Picture(1)
picture.panels[0].setup("Slow", ("a", 0, 1), ("b", 0, 1))

def dawdle():
    for _ in range(3000):
        time.sleep(0.1)

sliders = {"n": ml.Slider("n", 1, 10_000, 10_000, log=True), "w1": ml.Slider("w1", 0, 1000, 147.5)}
slow = ml.Explorer(picture, lambda w1: {"w1": w1}, sliders, alt="", buttons={"Think": dawdle})
ipywidgets.VBox([ipywidgets.Label("Nested"), slow])
""",
]


@pytest.fixture
def tab(lab, tmp_path):
    cells = [nbformat.v4.new_code_cell(code) for code in CELLS]
    path = tmp_path / "rough.ipynb"
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)
    with lab.open(path, trusted=True) as tab:
        tab.run_all()
        yield tab


def run_cell(tab, index):
    tab.page.evaluate("index => { lab.panel().content.activeCellIndex = index }", index)
    tab.call("command", "notebook:run-cell")
    tab.wait_until("drawn")
    return tab.page.evaluate("index => lab.cells()[index].outputArea.node.textContent", index)


def numbers(explorer):
    return explorer.locator(".mlteach-numbers")


def type_value(explorer, slider, text):
    box = explorer.locator(".widget-readout").nth(slider)
    box.click()
    box.press_sequentially(text)
    box.press("Enter")
    return box


def kl_text(w, b):
    return f"KL from the truth {((w - 0.8) ** 2 + (b - 0.5) ** 2) / (2 * 0.6**2):.3f}"


def test_cells_run_again_and_out_of_order_leave_working_explorers_and_no_more_widgets(tab):
    widgets = run_cell(tab, 4)
    for index in (2, 1, 0, 3, 1):
        run_cell(tab, index)
    assert run_cell(tab, 4) == widgets
    assert [tab.slider_changes_picture(explorer) for explorer in tab.explorers.all()[:4]] == [True] * 4
    assert tab.errors() == tab.stills() == []


def test_typed_values_and_keys_move_one_explorer_and_not_its_twin(tab):
    first, second, *_ = tab.explorers.all()
    type_value(first, 0, "1.23")
    type_value(second, 1, "99")
    expect(numbers(first)).to_contain_text(kl_text(1.23, -0.4))
    expect(numbers(second)).to_contain_text(kl_text(0.1, 2.5))
    expect(type_value(second, 1, "steep")).to_have_text("2.50")

    second.locator(".noUi-handle").first.focus()
    tab.page.keyboard.press("ArrowRight")
    expect(numbers(second)).to_contain_text(kl_text(0.11, 2.5))
    reset = second.get_by_role("button", name="Reset")
    for _ in range(6):
        if not reset.evaluate("node => node === document.activeElement"):
            tab.page.keyboard.press("Tab")
    expect(reset).to_be_focused()
    tab.page.keyboard.press("Enter")
    expect(numbers(second)).to_contain_text(kl_text(0.1, -0.4))
    expect(numbers(first)).to_contain_text(kl_text(1.23, -0.4))


def test_a_button_lands_on_the_exact_optimum_and_not_on_the_nearest_step(tab):
    explorer = tab.explorers.nth(3)
    explorer.get_by_role("button", name="Go to the best fit").click()
    expect(explorer.locator(".widget-readout").first).to_have_text("1.33")
    tab.slider_changes_picture(tab.explorers.first)  # by now the kernel has heard whatever the browser had to say
    assert float(run_cell(tab, 6)) == pytest.approx(4 / 3, abs=1e-5)


def test_dragging_the_ring_moves_the_sliders_and_they_still_work_afterwards(tab):
    explorer = tab.explorers.first
    explorer.evaluate("node => lab.centre(node)")
    panel = explorer.locator(".mlteach-panel").nth(1).bounding_box()
    tab.page.mouse.move(panel["x"] + 100, panel["y"] + 200)
    tab.page.mouse.down()
    tab.page.mouse.move(panel["x"] + panel["width"] + 50, panel["y"] - 20, steps=60)
    tab.page.mouse.up()
    expect(numbers(explorer)).to_contain_text(kl_text(2.5, 2.5))
    expect(explorer.locator(".widget-readout")).to_have_text(["2.50", "2.50"])
    explorer.get_by_role("slider", name="slope").press("ArrowLeft")
    expect(numbers(explorer)).to_contain_text(kl_text(2.49, 2.5))


def test_letters_typed_after_a_button_or_a_drag_edit_no_cell(tab):
    explorer, count = tab.explorers.first, "lab.cells().length"
    for target in explorer.get_by_role("button", name="Reset"), explorer.locator(".mlteach-panel").nth(1):
        target.click()
        tab.page.keyboard.type("bxadd", delay=30)
        tab.slider_changes_picture(explorer)
        assert tab.page.evaluate(count) == len(CELLS)


def test_after_a_variable_changes_the_explorer_asks_to_be_run_again(tab):
    explorer = tab.explorers.nth(3)
    run_cell(tab, 7)
    explorer.get_by_role("button", name="Go to the best fit").click()
    expect(explorer.get_by_role("alert")).to_contain_text("cell again")
    expect(numbers(explorer)).to_be_empty()


def test_a_nested_explorer_reads_in_full_and_its_slow_button_can_be_stopped(tab):
    explorer = tab.explorers.last
    explorer.evaluate("node => lab.centre(node)")
    assert tab.explorer_spills(explorer) == []
    explorer.get_by_role("button", name="Think").click()
    expect(explorer.get_by_role("status")).to_have_text("Working…")
    tab.call("command", "notebook:interrupt-kernel")
    expect(explorer.get_by_role("alert")).to_contain_text("Stopped")
    expect(explorer.get_by_role("status")).to_be_empty()
    expect(explorer.locator(".widget-readout")).to_have_text(["10000", "147.5"])


def test_jupyterlab_opens_without_news_or_delays(lab, tab):
    assert "sent without delay" in (lab.home / "server.log").read_text()
    expect(tab.page.locator("#jp-MainMenu")).to_be_visible()
    expect(tab.page.locator(".Toastify__toast")).to_have_count(0)


def test_a_fast_drag_ends_on_its_final_value(tab):
    explorer = tab.explorers.first
    for end in (0, 1, 0, 1):
        tab.drag(explorer.locator(".noUi-target").first, end * 1.05, steps=40)
    expect(numbers(explorer)).to_contain_text(kl_text(2.5, -0.4))


def test_a_model_that_raises_is_reported_as_text_and_recovers(tab):
    explorer = tab.explorers.nth(2)
    type_value(explorer, 2, "2")
    expect(explorer.get_by_role("alert")).to_have_text("RuntimeError: <b>too</b> $steep$")
    type_value(explorer, 2, "1")
    expect(numbers(explorer)).to_contain_text("mean NLL")
    assert tab.errors() == []


def test_after_a_restart_the_explorer_says_what_to_do_and_that_works(tab):
    tab.page.evaluate("lab.panel().sessionContext.restartKernel()")
    expect(tab.explorers.first.locator(".mlteach-controls")).to_be_hidden()
    assert "Run All" in tab.explorers.first.evaluate("node => getComputedStyle(node, '::after').content")
    assert len(tab.stills()) == 4
    assert tab.explorers.first.evaluate("node => getComputedStyle(node, '::before').display") == "none"
    tab.wait_until("connected")
    tab.run_all()
    assert tab.slider_changes_picture(tab.explorers.first)


def test_saved_after_run_all_it_reopens_with_stills_and_runs_again(lab, tab):
    saved = (
        lab.home / "notebooks" / tab.page.evaluate("lab.panel().context.save().then(() => lab.panel().context.path)")
    )
    assert "widget-view" in saved.read_text(encoding="utf-8")
    for trusted in (False, True):
        with lab.open(saved, trusted=trusted) as reopened:
            assert len(reopened.stills()) == 4
            text = reopened.page.evaluate("lab.panel().node.innerText")
            assert not any(
                words in text for words in ("model not found", "Loading widget", "renderer", "display: none")
            )
            reopened.run_all()
            assert reopened.slider_changes_picture(reopened.explorers.first)
            assert reopened.stills() == []


def test_a_narrow_window_cuts_nothing_off(tab):
    tab.page.evaluate("jupyterapp.shell.collapseLeft()")
    tab.page.set_viewport_size({"width": 390, "height": 800})
    try:
        tab.page.wait_for_function("lab.view().right <= 390")
        assert [
            spill for spill in tab.explorer_spills(tab.explorers.first) if "top" not in spill and "bottom" not in spill
        ] == []
        first, second, _ = (panel.bounding_box() for panel in tab.explorers.first.locator(".mlteach-panel").all())
        assert second["y"] >= first["y"] + first["height"] - 1 and first["height"] > 130
        label, track = (
            tab.explorers.first.locator(part).first.bounding_box() for part in (".widget-label", ".noUi-base")
        )
        assert label["y"] + label["height"] <= track["y"]
        assert tab.explorers.first.locator(".noUi-base").first.bounding_box()["width"] > 130
        assert tab.slider_changes_picture(tab.explorers.first)
    finally:
        tab.page.set_viewport_size(LAPTOP)


def test_in_the_dark_theme_words_are_light(tab):
    def use(theme):
        tab.page.evaluate("theme => jupyterapp.commands.execute('apputils:change-theme', {theme})", theme)
        tab.page.wait_for_function("theme => document.body.dataset.jpThemeName === theme", arg=theme)
        expect(tab.page.locator("#jupyterlab-splash")).to_have_count(0)

    def darkest_channel(selector, style):
        read = "(node, style) => Math.min(...getComputedStyle(node)[style].match(/[\\d.]+/g).slice(0, 3))"
        return tab.explorers.first.locator(selector).first.evaluate(read, style)

    use("JupyterLab Dark")
    try:
        for words in (".mlteach-numbers b", ".widget-label", ".widget-readout", "button", ".mlteach-x-ticks span"):
            assert darkest_channel(words, "color") > 200
    finally:
        use("JupyterLab Light")
