"""The array in which a DataFrame reaches a model."""

from collections.abc import Iterable
from typing import Any

import numpy as np


class Table(np.ndarray[Any, np.dtype[np.float64]]):
    """A 2-D array of floats whose columns also answer to their names: ``x["income"]`` or ``x.income``.

    A selection of rows keeps the names. Anything computed from it is a plain array.
    """

    columns: tuple[Any, ...] = ()

    @classmethod
    def of(cls, values: Any, columns: Iterable[Any]) -> "Table":
        table = np.asarray(values).view(cls)
        table.columns = tuple(columns)
        return table

    def __getitem__(self, key: Any) -> Any:
        values = np.asarray(self)
        if isinstance(key, str):
            return values[:, self._position(key)]
        if isinstance(key, list) and key and all(isinstance(name, str) for name in key):
            return Table.of(values[:, [self._position(name) for name in key]], key)
        chosen = values[key]
        return Table.of(chosen, self.columns) if not isinstance(key, tuple) and chosen.ndim == 2 else chosen

    def __getattr__(self, name: str) -> Any:
        if name not in self.columns:
            raise AttributeError(f"x is a NumPy array with the columns {list(self.columns)}. It has no {name!r}.")
        return self[name]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()]

    def copy(self, order: Any = "C") -> "Table":
        return Table.of(np.array(self, order=order), self.columns)

    def _position(self, name: str) -> int:
        if (count := self.columns.count(name)) != 1:
            raise KeyError(f"x has {count or 'no'} columns called {name!r}. Its columns are {list(self.columns)}.")
        return self.columns.index(name)
