"""Make a plain `pytest --nbval FILE` compare what the build stores, and give tests the lessons to check."""

from pathlib import Path

import nbval.plugin
import pytest

from tools.lessons.outputs import repeatable_outputs
from tools.lessons.source import find_sources

SANITISER = Path(__file__).parent / "tests" / "lessons" / "nbval_sanitise.cfg"


def pytest_configure(config):
    config.option.nbval_sanitize_with = config.option.nbval_sanitize_with or str(SANITISER)

    # A sanitiser can blank the progress line of a slow fit, but nbval would still object to the empty output.
    coalesce = nbval.plugin.coalesce_streams
    patch = pytest.MonkeyPatch()
    patch.setattr(nbval.plugin, "coalesce_streams", lambda outputs: coalesce(repeatable_outputs(outputs)))
    config.add_cleanup(patch.undo)


@pytest.fixture(scope="module", params=find_sources(), ids=lambda source: source.stem)
def lesson_source(request):
    """Each lesson's source in turn, so that `-k 08` selects a lesson."""
    return request.param
