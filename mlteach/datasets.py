"""The real data sets that the lessons use."""

from pathlib import Path

import pandas as pd

__all__ = ["load"]

_FOLDER = Path(__file__).with_name("data")


def load(name: str) -> pd.DataFrame:
    """Return a fresh copy of "challenger", "engel", "horse_kicks", "penguins" or "stackloss".

    The table is the file as it stands: missing measurements are NaN, and no row is dropped.
    """
    names = sorted(file.stem for file in _FOLDER.glob("*.csv"))
    if name not in names:
        raise ValueError(f"There is no data set called {name!r}. Choose one of: {', '.join(names)}.")
    return pd.read_csv(_FOLDER / f"{name}.csv")
