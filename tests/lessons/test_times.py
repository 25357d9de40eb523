"""Every lesson states its time at one pace, from the words of its prose."""

import re

import pytest

from tools.lessons.source import find_sources, read_cells

WORDS_A_MINUTE = 70
FORMULA_OR_LISTING = re.compile(r"```.*?```|\$\$.*?\$\$|\$.*?\$", re.DOTALL)
START, *TAUGHT = find_sources()


def prose(source):
    """The Markdown that a learner can read, hints and solutions included, on one line."""
    return " ".join(word for cell in read_cells(source) if cell.cell_type == "markdown" for word in cell.text.split())


def count_words(text):
    return sum(any(map(str.isalpha, word)) for word in FORMULA_OR_LISTING.sub(" ", text).split())


def minutes_to_read(source):
    return 5 * round(count_words(prose(source)) / WORDS_A_MINUTE / 5)


def test_formulas_numbers_and_markup_are_not_words():
    assert count_words("## Let $x = a b$ be 3 | or **more**: $$y = \\text{two words}$$ ```python z = 1 ```") == 4


@pytest.mark.parametrize("source", TAUGHT, ids=lambda source: source.stem)
def test_lesson_states_its_time(source):
    text, minutes = prose(source), minutes_to_read(source)
    sentence = f"We estimate {minutes} minutes to read, and {2 * minutes} with the exercises"
    if sentence not in text:
        pytest.fail(f"It has {count_words(text)} words, so write: {sentence}.", pytrace=False)


def test_lesson_00_states_the_range():
    minutes = [minutes_to_read(source) for source in TAUGHT]
    sentence = f"takes {min(minutes)} to {max(minutes)} minutes to read, and twice that with its exercises"
    if sentence not in prose(START):
        pytest.fail(f"Write that a lesson {sentence}.", pytrace=False)
