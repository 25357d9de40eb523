"""Speaker's notes: read them from a lesson's source, and make the moves that they describe."""

import ast
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from tools.lessons.source import Cell

WORDS = ("Ask", "Usual answer", "Say")
MOVES = ("Set", "Press", "See")
ENTRY = re.compile(rf"^({'|'.join(WORDS + MOVES)}): ", re.MULTILINE)
NUMBER = re.compile(r"[-+]?\d[\d,]*(\.\d+)?(e[-+]?\d+)?")


@dataclass(frozen=True)
class Note:
    """One entry, such as `Press: Reset`."""

    kind: str
    text: str


@dataclass(frozen=True)
class Setting:
    """A control's new value. With a `row`, the new place of that one point."""

    name: str
    row: int | None
    value: Any


def read_notes(cell: Cell) -> list[Note]:
    before, *parts = ENTRY.split(cell.text)
    if before or re.search(r"^\S", ENTRY.sub(" ", cell.text), re.MULTILINE):
        starts = ", ".join(f"'{kind}: '" for kind in WORDS + MOVES)
        raise cell.error(f"start each line of the notes with one of {starts}, or indent it to continue the last")
    notes = [Note(kind, " ".join(text.split())) for kind, text in zip(parts[0::2], parts[1::2], strict=True)]
    for note in notes:
        try:
            if note.kind == "Set":
                read_settings(note.text)
            elif note.kind == "See":
                read_promise(note.text)
        except ValueError as error:
            raise cell.error(str(error)) from None
    return notes


def read_settings(text: str) -> tuple[list[Setting], str]:
    """The settings of `w = 0.8; points[3] = (2, 7)  # how`, and the words that say how."""
    code, _, how = text.partition(" # ")
    try:
        return [_setting(statement) for statement in ast.parse(code).body], how
    except (SyntaxError, ValueError):
        example = 'Set: w = 0.8; over = "the truth"; points[3] = (2, 7)  # how to do it'
        raise ValueError(f"cannot read 'Set: {text}'; write it in the form: {example}") from None


def _setting(statement: ast.stmt) -> Setting:
    match statement:
        case ast.Assign([ast.Name(name)], value):
            return Setting(name, None, ast.literal_eval(value))
        case ast.Assign([ast.Subscript(ast.Name(name), ast.Constant(int(row)))], value):
            return Setting(name, row, ast.literal_eval(value))
    raise ValueError("not an assignment")


def read_promise(text: str) -> tuple[str, str]:
    """The name and the value in `mean NLL = 0.320`."""
    name, _, value = text.rpartition(" = ")
    if not name:
        raise ValueError(f"cannot read 'See: {text}'; write it in the form: See: mean NLL = 0.320")
    return name, value


def rehearse(explorer: Any, notes: list[Note]) -> None:
    """Make each move on an explorer or a scene, and raise ValueError at a promise that does not hold."""
    for note in notes:
        if note.kind == "Press":
            explorer.press(note.text)
        elif note.kind == "Set":
            explorer.set(**_values(explorer, read_settings(note.text)[0]))
        elif note.kind == "See":
            name, promised = read_promise(note.text)
            shown = {**explorer.settings, **explorer.numbers}
            if name not in shown:
                raise ValueError(f"the notes promise {name!r}, but the explorer has only {list(shown)}")
            if not _agrees(promised, shown[name]):
                raise ValueError(f"the notes promise {note.text}, but it is {shown[name]}")


def _values(explorer: Any, settings: list[Setting]) -> dict[str, Any]:
    values = {}
    for setting in settings:
        if setting.row is None:
            values[setting.name] = setting.value
        else:
            values.setdefault(setting.name, np.array(explorer.settings[setting.name], dtype=float))
            values[setting.name][setting.row] = setting.value
    return values


def _agrees(promised: str, actual: Any) -> bool:
    """Whether a text is as promised, or a number rounds to the promised digits."""
    written = promised.replace("−", "-").replace("∞", "inf")
    if isinstance(actual, str) or not NUMBER.fullmatch(written):
        return str(actual) in (promised, written)
    number = Decimal(written.replace(",", ""))
    half_of_last_digit = 10.0 ** int(number.as_tuple().exponent) / 2
    return bool(abs(actual - float(number)) <= half_of_last_digit * (1 + 1e-9))
