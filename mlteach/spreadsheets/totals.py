"""Tell a row of totals at the foot of a table from a row of data."""

import re
from collections import deque
from math import isclose

from mlteach.spreadsheets.numerals import as_number, tidy
from mlteach.spreadsheets.sheet import Row, Sheet

FOOT_ROWS = 10
_TOTAL = re.compile(r"(grand )?(totals?|sum)\b", re.IGNORECASE)
_SUMMARY = re.compile(r"(mean|average|median|sd|std|stdev|standard|min(imum)?|max(imum)?|count)\b", re.IGNORECASE)


def line_of_totals(sheet: Sheet, decimal: str) -> int | None:
    """The line of a row at the foot that is named as a total and is one. Of such a name, it prints what was done.

    That row ends the data: under it may come only footnotes, and summaries such as a mean.
    """
    foot = [row for row in _foot(sheet) if _places_of_numbers(row, decimal)]
    named_rows = [row for row in foot if any(map(_TOTAL.match, row.entries))]
    if not named_rows:
        return None
    total = named_rows[-1]
    named = next(place for place, entry in enumerate(total.entries) if _TOTAL.match(entry))
    numbers = _places_of_numbers(total, decimal)
    places = [place for place in numbers if place > named] or numbers  # before the name there may be a row's number
    where = f"line {total.line} of {sheet.path.name}, {total.entries[named]!r}"
    if not _totals_the_rows_above(sheet, total, places, decimal):
        print(f"Kept {where}, as data: it was not found to total the rows above it. If it is a total, delete it.")
        return None
    under = [row for row in foot if row.line > total.line]
    for row in under:
        if not any(map(_SUMMARY.match, row.entries)):
            raise ValueError(
                f"The row on {where}, totals the rows above it, but line {row.line} has more numbers. "
                "Delete the total, and any row under it that is not data."
            )
    print(f"Left out {where}, which totals the rows above it{', and the rows under it' if under else ''}.")
    return total.line


def _places_of_numbers(row: Row, decimal: str) -> list[int]:
    return [place for place, entry in enumerate(row.entries) if as_number(entry, decimal) is not None]


def _totals_the_rows_above(sheet: Sheet, total: Row, places: list[int], decimal: str) -> bool:
    sums = {place: _Sum(decimal) for place in places}
    for batch in sheet.batches(places, above_line=total.line):
        for place, column in zip(places, batch, strict=True):
            sums[place].add(column)
    return any(sums[place].comes_to(total.entries[place]) for place in places)


def _foot(sheet: Sheet) -> list[Row]:
    """The last rows with more than one entry, since a footnote may follow the table."""
    full = ((line, entries) for line, entries in sheet.rows() if len(entries) - entries.count("") > 1)
    return [Row(line, [tidy(entry) for entry in entries]) for line, entries in deque(full, maxlen=FOOT_ROWS)]


class _Sum:
    """A column's sum, and how far the rounding of its entries can have moved it."""

    def __init__(self, decimal: str) -> None:
        self._decimal = decimal
        self._sum = self._rounding = 0.0
        self._terms = 0

    def add(self, entries: list[str]) -> None:
        for entry in map(tidy, entries):
            if number := as_number(entry, self._decimal):
                self._sum += number
                self._rounding += self._rounding_of(entry)
                self._terms += 1

    def comes_to(self, entry: str) -> bool:
        """A sum of fewer than two terms does not count, since it matches too easily by chance."""
        total = as_number(entry, self._decimal) or 0.0
        return self._terms > 1 and isclose(self._sum, total, abs_tol=self._rounding + self._rounding_of(entry))

    def _rounding_of(self, entry: str) -> float:
        decimals = entry.partition(self._decimal)[2]
        return 0.5 * 0.1 ** len(decimals) if decimals.isdigit() else 0.0
