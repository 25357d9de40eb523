"""Read columns from a CSV file, in the forms that people and spreadsheets save."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlteach.maths.checks.inputs import warn

LARGEST_FILE_MB = 20
MISSING = {"", "?", "na", "n/a", "#n/a", "nan", "null"}


def read_columns(path: Path, names: Sequence[str]) -> tuple[list[NDArray[Any]], int]:
    """The named columns without incomplete rows, and how many rows that left out."""
    if (size := path.stat().st_size / 1e6) > LARGEST_FILE_MB:
        raise ValueError(f"{path.name} has {size:.1f} MB, and the limit is {LARGEST_FILE_MB} MB. Save fewer rows.")
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines(keepends=True)
    except UnicodeDecodeError:
        raise ValueError(f'{path.name} is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".') from None
    separator = max(";\t,", key=lambda mark: sum(mark in line for line in lines))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = {line: row for line, row in enumerate(reader, 1) if "".join(row).strip()}
    # Below any title, the header is the first row that has the first name or, failing that, more than one entry.
    naming = (line for line, row in rows.items() if names and _plain(names[0]) in map(_plain, row))
    filled = (line for line, row in rows.items() if sum(map(bool, row)) > 1)
    first = next(naming, None) or next(filled, min(rows, default=0))
    header = [name.strip() for name in rows.get(first, [])]
    places = [_place(name, header, path) for name in names] or [place for place, name in enumerate(header) if name]
    rows = {line: row + [""] * (len(header) - len(row)) for line, row in rows.items() if line > first}
    if wide := [line for line, row in rows.items() if "".join(row[len(header) :]).strip()]:
        raise ValueError(f"Row {wide[0]} of {path.name} has more entries than the header, row {first}: {header}.")
    kept = [row for row in rows.values() if all(_plain(row[place]) not in MISSING for place in places)]
    if not kept:
        raise ValueError(f"{path.name} has no row with a value in each of {list(names) or header}.")
    columns = [_converted([row[place].strip() for row in kept], header[place], separator) for place in places]
    return columns, len(rows) - len(kept)


def _plain(text: str) -> str:
    return str(text).strip().casefold()


def _place(name: str, header: list[str], path: Path) -> int:
    alike = [place for place, held in enumerate(header) if _plain(held) == _plain(name)]
    if len(places := [place for place in alike if header[place] == name] or alike) != 1:
        raise ValueError(f"{path.name} has {len(places) or 'no'} columns called {name!r}. Its columns are {header}.")
    return places[0]


def _converted(entries: list[str], name: str, separator: str) -> NDArray[Any]:
    decimal_mark = "," if separator == ";" and any("," in entry for entry in entries) else "."
    numbers = [_number(entry, decimal_mark) for entry in entries]
    if None not in numbers:
        return np.array(numbers)
    if numbers.count(None) < len(numbers) / 2:
        warn(f"The column {name!r} is read as text, because {entries[numbers.index(None)]!r} in it is not a number.")
    return np.array(entries, dtype=object)


def _number(entry: str, decimal_mark: str) -> float | None:
    try:  # beside decimal commas, a full stop marks thousands or is a slip
        return float(entry.replace("−", "-").translate({ord("."): " ", ord(decimal_mark): "."}))
    except ValueError:
        return None
