"""Run a lesson's cells in one namespace, in which each finds the names as the cells above it left them."""

import ast
import hashlib
import itertools
import linecache
import symtable
from contextlib import suppress
from typing import Any

import numpy as np

import mlteach as ml
from in_browser.outputs import Output, Show, capturing, error_output, feedback_output, shortened
from mlteach.exercises import check_source
from mlteach.feedback.report import Feedback
from mlteach.interaction.scene import Scene

Names = dict[str, Any]

_DELETED = object()


class Notebook:
    def __init__(self) -> None:
        self._namespace: Names = {}
        self._left_by: dict[str, Names] = {}
        self._scenes: dict[int, tuple[str, Scene]] = {}
        self._seen_by_scenes: dict[str, Names] = {}
        self._scene_numbers = itertools.count()

    def run(self, cell: str, text: str, above: list[str], exercise: str | None, show: Show) -> dict[str, Any]:
        """Run `text` with the names that the cells `above` left. Say whether it failed, and at which line."""
        self._forget(cell)
        before = self._names_after(above) | {"display": lambda *values: self._display(cell, values, show)}
        self._enter(before)
        filename = f"<cell {hashlib.sha256(text.encode(errors='replace')).hexdigest()[:12]}>"
        numpy_names = dict(vars(np))
        try:
            with capturing(show, filename):
                result = self._check(exercise, text, show) if exercise else self._execute(text, filename)
        except BaseException as error:
            out_of_memory = isinstance(error, MemoryError)
            if out_of_memory:
                self._namespace.clear()  # or there may be no room in which to say so
            output = error_output(error, filename)
            show(output)
            return {"failed": True, "line": output["line"], "outOfMemory": out_of_memory}
        finally:
            vars(np).update(numpy_names)  # or a slip such as `np.sum = 0` would fail every later cell
        self._keep(cell, text, before)
        return {"failed": False} | result

    def answer(self, number: int, request: dict[str, Any]) -> dict[str, Any]:
        """The next frame of an explorer that a cell made. Its functions see the names as that cell left them."""
        if number not in self._scenes:
            return {"problem": "its cell has run again"}
        cell, scene = self._scenes[number]
        self._enter(self._seen_by_scenes.get(cell, dict(self._namespace)))
        return {"frame": scene.answer(request) | scene.frame()}  # whole, since it may be shown in two places

    def _forget(self, cell: str) -> None:
        self._left_by.pop(cell, None)
        self._seen_by_scenes.pop(cell, None)
        self._scenes = {number: made for number, made in self._scenes.items() if made[0] != cell}

    def _names_after(self, cells: list[str]) -> Names:
        names: Names = {"__name__": "__main__", "np": np, "ml": ml}
        for cell in cells:
            names |= self._left_by.get(cell, {})
        return {name: value for name, value in names.items() if value is not _DELETED}

    def _enter(self, names: Names) -> None:
        """The dictionary stays the same one, since it is the globals of every function that a cell has defined."""
        self._namespace.clear()
        self._namespace.update(names)

    def _keep(self, cell: str, text: str, before: Names) -> None:
        assigned = _assigned_names(text)  # `n = 10` may give a name the very object that it had
        self._left_by[cell] = dict.fromkeys(before.keys() - self._namespace.keys(), _DELETED) | {
            name: value
            for name, value in self._namespace.items()
            if name in assigned or value is not before.get(name, _DELETED)
        }
        if any(maker == cell for maker, _ in self._scenes.values()):
            self._seen_by_scenes[cell] = dict(self._namespace)

    def _check(self, exercise: str, text: str, show: Show) -> dict[str, Any]:
        feedback = check_source(exercise, text, self._namespace)
        show(feedback_output(feedback))
        out_of_memory = "MemoryError" in feedback.message
        return {"verdict": feedback.verdict, "line": feedback.line, "outOfMemory": out_of_memory}

    def _execute(self, text: str, filename: str) -> dict[str, Any]:
        display = self._namespace["display"]
        linecache.cache[filename] = len(text), None, [f"{line}\n" for line in text.split("\n")], filename
        tree = ast.parse(text, filename)
        last = tree.body[-1] if tree.body else None
        if isinstance(last, ast.Expr) and not text.rstrip().endswith(";"):
            exec(compile(ast.Module(tree.body[:-1], []), filename, "exec"), self._namespace)
            value = eval(compile(ast.Expression(last.value), filename, "eval"), self._namespace)
            if value is not None:
                display(value)
        else:
            exec(compile(tree, filename, "exec"), self._namespace)
        return {}

    def _display(self, cell: str, values: tuple[object, ...], show: Show) -> None:
        for value in values:
            show(self._output(cell, value))

    def _output(self, cell: str, value: object) -> Output:
        if isinstance(value, Feedback):
            return feedback_output(value)
        if isinstance(value, Scene):
            number = next(self._scene_numbers)
            self._scenes[number] = cell, value
            return {"kind": "explorer", "number": number, "layout": value.layout(), "frame": value.frame()}
        return {"kind": "value", "text": shortened(repr(value))}


def _assigned_names(text: str) -> set[str]:
    with suppress(SyntaxError, ValueError):  # an exercise that cannot be read still has a verdict
        symbols = symtable.symtable(text, "<cell>", "exec").get_symbols()
        return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}
    return set()
