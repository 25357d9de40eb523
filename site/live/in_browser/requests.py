"""What the page can ask of its worker's Python. Requests and answers are plain data."""

import base64
import inspect
import io
import json
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import numpy as np

from mlteach.exercises import catalogue, check_source
from mlteach.interaction.scene import Scene

MOST_PRINTED = 5000

_scenes: dict[int, Scene] = {}


def respond(request: str, on_print: Callable[[str], None]) -> str:
    match json.loads(request):
        case ["open", number, call, settings]:
            return json.dumps(_open(number, call, settings))
        case ["answer", number, message]:
            frame = _scenes[number].answer(message)
            return json.dumps(frame | {"message": frame["message"].removeprefix("ModuleNotFoundError: ")})
        case ["prepare"]:
            return json.dumps(len(catalogue()))
        case ["check", name, source]:
            return json.dumps(_check(name, source, on_print))
    raise ValueError(f"Unknown request: {request}")


def restore(call: str, settings: dict[str, Any]) -> Scene:
    """The scene of a call that `recording` stored."""
    make, arguments, keywords = pickle.loads(zlib.decompress(base64.b64decode(call)))
    scene: Scene = inspect.unwrap(make)(*arguments, **keywords)
    if moved := {name: value for name, value in settings.items() if not np.array_equal(value, scene.settings[name])}:
        scene.set(**moved)
    return scene


def _open(number: int, call: str, settings: dict[str, Any]) -> dict[str, Any]:
    """A fault in one explorer leaves the page's others running."""
    try:
        _scenes[number] = restore(call, settings)
    except Exception as error:
        return {"problem": f"{type(error).__name__}: {error}".removeprefix("ModuleNotFoundError: ")}
    return {"frame": _scenes[number].frame()}


class _NotebookOnly:
    """An import hook that says what to do about a library that the lessons use and the website lacks."""

    NAMES = {"scipy": "SciPy", "pandas": "pandas", "matplotlib": "Matplotlib", "ipywidgets": "ipywidgets"}

    def find_spec(self, name: str, *_: object) -> None:
        if name in self.NAMES:
            advice = "which the website's Python does not have. Download the notebook and run it there."
            raise ModuleNotFoundError(f"This needs {self.NAMES[name]}, {advice}", name=name)


if sys.platform == "emscripten":
    sys.meta_path.insert(0, _NotebookOnly())


class _Printer(io.TextIOBase):
    """Passes text on as it is printed, so that it survives an answer that has to be stopped."""

    def __init__(self, on_print: Callable[[str], None]) -> None:
        self._on_print, self._room = on_print, MOST_PRINTED

    def write(self, text: str) -> int:
        if self._room >= 0:
            self._on_print(text[: self._room] + ("\n… (the rest is left out)" if len(text) > self._room else ""))
            self._room -= len(text)
        return len(text)


def _check(name: str, source: str, on_print: Callable[[str], None]) -> dict[str, Any]:
    printer: Any = _Printer(on_print)
    numpy_names = dict(vars(np))
    try:
        with redirect_stdout(printer), redirect_stderr(printer):
            feedback = check_source(name, source)
    finally:
        vars(np).update(numpy_names)  # or a slip such as `np.sum = 0` would fail every later answer
    return {"verdict": feedback.verdict, "html": feedback._repr_html_(), "line": feedback.line}
