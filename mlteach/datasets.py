"""The real data sets that the lessons use."""

import csv
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["columns", "load", "load_alice", "load_gpt2"]

_FOLDER = Path(__file__).with_name("data")


def columns(source: str | Path, *names: str) -> tuple[NDArray[Any], ...]:
    """Return one array for each name, without the rows in which one of them is missing. No names means all."""
    path = Path(source) if Path(source).suffix else _table_file(str(source))
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    table = np.array(rows)[:, [header.index(name) for name in names or header]]
    return tuple(_numbers_or_text(column) for column in table[np.all(table != "", axis=1)].T)


def _numbers_or_text(column: NDArray[Any]) -> NDArray[Any]:
    try:
        return column.astype(float)
    except ValueError:
        return column


def load(name: str) -> "pd.DataFrame":
    """Return a fresh copy of "challenger", "digits", "engel", "horse_kicks", "penguins", "remission" or "stackloss".

    The table is the file as it stands: missing measurements are NaN, and no row is dropped.
    """
    import pandas as pd

    return pd.read_csv(_table_file(name))


def load_alice() -> str:
    """Return the text of *Alice's Adventures in Wonderland*, line breaks and all."""
    return (_FOLDER / "alice.txt").read_text(encoding="utf-8")


def load_gpt2() -> dict[str, Any]:
    """Return what GPT-2 and DistilGPT-2 predicted at each token of a few short passages, as lists and dictionaries.

    `["passages"][name]` holds a passage's `tokens`, each model's `surprise` at them, and the `kl` from GPT-2 to
    DistilGPT-2 at each, in nats.
    """
    return dict(json.loads((_FOLDER / "gpt2.json").read_text(encoding="utf-8")))


def complete_rows(name: str, *columns: str, dtype: type = float) -> NDArray[Any]:
    """Some columns, without the rows in which any is missing. Unlike `load`, it needs no pandas."""
    with _table_file(name).open(encoding="utf-8", newline="") as file:
        rows = [[row[column] for column in columns] for row in csv.DictReader(file)]
    return np.array([row for row in rows if all(row)]).astype(dtype)


def _table_file(name: str) -> Path:
    names = sorted(file.stem for file in _FOLDER.glob("*.csv"))
    if name not in names:
        raise ValueError(f"There is no data set called {name!r}. Choose one of: {', '.join(names)}.")
    return _FOLDER / f"{name}.csv"
