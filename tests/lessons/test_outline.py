"""How cells become slides, and the guide's links to them."""

import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tools.lessons.build import assemble, lesson_cells
from tools.lessons.source import NOTEBOOKS, SOURCES
from tools.site.decks.outline import outline

GUIDE = (NOTEBOOKS.parent / "docs" / "lectures.md").read_text(encoding="utf-8")
LINKS = re.findall(r'href="\.\./slides/(\d\w+)\.html(?:#/([^"]+))?"', GUIDE)


def cell(source, slide_type=None, new=new_markdown_cell):
    return new(source, metadata={"slideshow": {"slide_type": slide_type}} if slide_type else {})


def test_jupyters_slide_types_group_the_cells():
    kinds = ["skip", "slide", None, "fragment", "skip", "-", "notes", "subslide", "slide"]
    slides = outline([cell("words", kind) for kind in kinds])
    assert [(slide.steps, slide.notes) for slide in slides] == [([[1, 2], [3, 5]], [6]), ([[7]], []), ([[8]], [])]


def test_slides_are_named_by_their_section_or_explorer():
    cells = [
        cell("# 08 · Title", "slide"),
        cell("## The model's σ?", "slide"),
        cell("## Off the slides", "skip"),
        cell("a hint", "skip"),
        cell("```\n## no heading\n```", "slide"),
        cell("ml.explorers.first_look()", "slide", new_code_cell),
        cell("## 2024", "skip"),
        cell("words", "slide"),
    ]
    names = ["title", "the-models-σ", "the-models-σ.2", "first-look", "slide"]
    assert [slide.name for slide in outline(cells)] == names


@pytest.mark.parametrize("lesson", sorted({lesson for lesson, _ in LINKS}))
def test_guides_links_lead_to_slides(lesson):
    names = {slide.name for slide in outline(assemble(lesson_cells(SOURCES / f"{lesson}.py")).cells)}
    assert not {name for linked, name in LINKS if linked == lesson and name} - names


def test_guide_links_to_slides():
    assert len(LINKS) == GUIDE.count("../slides/") - GUIDE.count("../slides/lecture_") > 0
