"""Tables of probabilities whose classes have labels: a pandas Series or DataFrame, or a dict."""

import warnings
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from mlteach.maths.checks.inputs import Array, as_numbers

Labels: TypeAlias = dict[Any, int]  # each label's place on the last axis

LARGEST_LABEL = 1_000_000
_ORDER_CURE = (
    "Use the labels themselves in place of numbers, or list the classes in the order of their numbers and drop the "
    "labels, as table[classes].to_numpy() does. For cat.codes, the classes are cat.categories."
)


def by_label(table: Any, name: str, absent: float) -> tuple[Array, Labels]:
    """The numbers in a table, and its labels, of which a plain array has none.

    Labels that are whole numbers are the classes themselves, and a class that they skip gets ``absent``.
    """
    if not hasattr(table, "keys"):
        return as_numbers(table, name), {}
    labels = list(table.keys())
    if isinstance(table, Mapping):
        values = np.moveaxis(as_numbers(list(table.values()), name), 0, -1)
    else:
        values = as_numbers(table, name)
    if len(set(labels)) < len(labels):
        raise ValueError(f"{name} has a repeated label. Give each class its own, or drop the labels with .to_numpy().")
    if not labels or not all(map(_is_class_number, labels)):
        return values, {label: place for place, label in enumerate(labels)}
    places = [int(label) for label in labels]
    spread = np.full((*values.shape[:-1], max(places) + 1), float(absent))
    spread[..., places] = values
    return spread, {place: place for place in sorted(places)}


def has_accidental_order(table: Any) -> bool:
    """Is this a table with names for labels, in an order that nobody need have chosen, as from ``value_counts``?"""
    if isinstance(table, Mapping):  # it may come from a Counter or from to_dict
        return not _are_numbers(table)
    if not hasattr(table, "keys") or table.ndim != 1 or _are_numbers(table.keys()):
        return False
    return table.name in ("count", "proportion") and bool(table.is_monotonic_decreasing)


def warn_of_pairing_by_position(labels: Labels, other: str, stacklevel: int) -> None:
    warnings.warn(
        f"The classes {_some(labels)} are taken as 0, 1, ... in that order, because {other} has no labels to pair "
        f"them with. That may not be the order you mean: value_counts, for one, sorts by frequency. {_ORDER_CURE}",
        RuntimeWarning,
        stacklevel=stacklevel + 1,
    )


def check_codes(y: Any, labels: Labels, probs: Array) -> None:
    """Question numbers that stand for the classes of a table in an accidental order, unless their shares fit it."""
    codes = np.asarray(y)
    if codes.dtype.kind not in "biuf":
        return
    shares = np.array([np.mean(codes == place) for place in labels.values()])
    if np.allclose(shares, probs):
        return
    if probs.ndim == 1 and np.allclose(np.sort(shares), np.sort(probs)):
        raise ValueError(
            f"The table lists its classes as {_some(labels)}, but y has the same frequencies under numbers in another "
            f"order. {_ORDER_CURE}"
        )
    warn_of_pairing_by_position(labels, "y", stacklevel=4)


def without_dummies(y: Any, labels: Labels) -> Any:
    """The label of each row, if y is a one-hot DataFrame whose columns are classes of the table. Otherwise y."""
    columns = list(getattr(y, "columns", []))
    if columns == list(range(len(columns))) or not all(column in labels for column in columns):
        return y
    rows = as_numbers(y, "y")
    return np.array(columns, dtype=object)[rows.argmax(axis=1)] if is_one_hot(rows) else y


def is_one_hot(rows: Array) -> bool:
    return bool(((rows == 0) | (rows == 1)).all() and (rows.sum(axis=-1) == 1).all())


def positions(y: Any, labels: Labels) -> Any:
    """The place of each y among the labels. Where the labels are names, a y of numbers holds places already."""
    values = np.asarray(y)
    if all(map(_is_class_number, labels)) or (values.dtype.kind in "biuf" and not _are_numbers(labels)):
        return y
    if unknown := [value for value in values.ravel().tolist() if value not in labels]:
        raise ValueError(f"y holds {unknown[0]!r}, which is none of the labels {_some(labels)}.")
    return np.reshape([labels[value] for value in values.ravel().tolist()], values.shape)


def shared_labels(first: Labels, second: Labels) -> list[Any]:
    """Every class of two tables."""
    if not first.keys() & second.keys() and not all(map(_is_class_number, first | second)):
        raise ValueError(
            f"Tables of probabilities pair by label, but {_some(first)} and {_some(second)} have none in common. "
            "To pair them by position, pass .to_numpy()."
        )
    labels = list(first | second)
    return list(range(max(labels) + 1)) if all(map(_is_class_number, labels)) else labels


def require_counts(labels: Labels) -> None:
    """Refuse numbers as labels where a family over numbers would meet their positions instead."""
    if _are_numbers(labels) and not all(map(_is_class_number, labels)):
        raise ValueError(
            f"A table with the labels {_some(labels)} can be compared only with another table. "
            f"Against a family, its labels must be whole numbers from 0 to {LARGEST_LABEL:,}."
        )


def in_row_order_of(first: Any, second: Any) -> Any:
    """The second DataFrame in the order of the first, if their rows bear the same names. Numbered rows stay put."""
    if not (hasattr(first, "columns") and hasattr(second, "columns") and hasattr(second, "loc")):
        return second
    rows = list(first.index)
    named = all(isinstance(row, str) for row in rows) and len(set(rows)) == len(rows) == len(second)
    return second.loc[rows] if named and set(rows) == set(second.index) else second


def _are_numbers(labels: Iterable[Any]) -> bool:
    return all(isinstance(label, Real | np.bool_) for label in labels)


def _is_class_number(label: Any) -> bool:
    return isinstance(label, Real | np.bool_) and 0 <= float(label) <= LARGEST_LABEL and float(label).is_integer()


def _some(labels: Labels) -> str:
    shown = [repr(label) for label in list(labels)[:6]]
    if len(labels) > len(shown):
        shown.append("...")
    return f"[{', '.join(shown)}]"
