"""The exercises, a module a lesson. Each module lists its own in `EXERCISES`, and is found without being registered."""

import functools
import importlib
import pkgutil

from mlteach.interaction.exercise import Exercise


@functools.cache
def catalogue() -> dict[str, Exercise]:
    """Every exercise, by name."""
    exercises: dict[str, Exercise] = {}
    for module in pkgutil.iter_modules(__path__, prefix=f"{__name__}."):
        for exercise in importlib.import_module(module.name).EXERCISES:
            if exercise.name in exercises:
                raise ValueError(f"Two exercises are named {exercise.name!r}. Rename the one in {module.name}.")
            exercises[exercise.name] = exercise
    return exercises
