"""Each lesson in a real JupyterLab: opened, run, dragged and presented."""

from types import SimpleNamespace

import pytest

from tools.build_lessons import lesson_cells
from tools.lesson_source import notebook_path
from tools.presenter import presenting


@pytest.fixture(scope="module")
def visit(lab, lesson_source):
    """The lesson after Run All, and what it showed before. Only a trusted notebook tries to show stored widgets."""
    with lab.open(notebook_path(lesson_source), trusted=True) as tab:
        unrun = SimpleNamespace(stills=tab.stills(), errors=tab.errors(), broken_formulas=tab.broken_formulas())
        tab.run_all()
        yield tab, unrun


@pytest.fixture
def tab(visit):
    return visit[0]


@pytest.fixture
def explorer_count(lesson_source):
    return sum(cell.role == "explorer" for cell in lesson_cells(lesson_source))


def test_lesson_can_be_read_without_running_it(visit, explorer_count):
    _, unrun = visit
    assert len(unrun.stills) == explorer_count
    assert all(unrun.stills)
    assert unrun.errors == []
    assert unrun.broken_formulas == []


def test_run_all_puts_live_explorers_in_place_of_the_stills(tab, explorer_count):
    assert tab.errors() == []
    assert tab.explorers.count() == explorer_count
    assert tab.stills() == []


def test_every_formula_is_typeset(tab):
    assert tab.page.locator("mjx-container").count() > 0
    assert tab.broken_formulas() == []


def test_each_explorer_fits_a_laptop_with_its_controls(tab, explorer_count):
    assert [tab.explorer_spills(explorer) for explorer in tab.explorers.all()] == [[]] * explorer_count


def test_dragging_a_slider_changes_each_picture(tab):
    for explorer in tab.explorers.all():
        assert tab.slider_changes_picture(explorer)
    assert tab.errors() == []


def test_slides_fit_a_projector_and_their_sliders_work(tab, explorer_count):
    overflows, sliders_working = [], []
    with presenting(tab) as deck:
        for slide in deck:
            overflows += [f"slide {view} {overflow}" for view in slide.views() for overflow in slide.overflows()]
            sliders_working += map(tab.slider_changes_picture, slide.locate(".mlteach-explorer").all())
    assert not overflows, "\n".join(overflows)
    assert sliders_working == [True] * explorer_count
    assert tab.errors() == []


def test_no_request_leaves_the_machine(tab):
    assert tab.outside_requests == []
