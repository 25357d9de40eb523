"""The lessons' explorers. Each call makes a new one, with its own data and figure."""

from mlteach.explorers.mean_squared_error import learning_rate, squared_error

__all__ = [
    "learning_rate",
    "squared_error",
]
