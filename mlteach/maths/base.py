"""What every distribution has in common."""

from collections.abc import Callable
from functools import cached_property, wraps
from inspect import signature
from math import prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mlteach.maths.inputs import Array, InvalidParameter, as_numbers

Shape: TypeAlias = tuple[int, ...]
Size: TypeAlias = int | Shape | None
Model: TypeAlias = Callable[..., "Distribution"]


class Support(NamedTuple):
    """The values that y can take."""

    low: float
    high: float
    discrete: bool
    description: str


SUPPORTS = {  # narrowest first, within each kind
    "unit": Support(0, 1, False, "between 0 and 1"),
    "positive": Support(0, np.inf, False, "positive or zero"),
    "real": Support(-np.inf, np.inf, False, "a real number"),
    "binary": Support(0, 1, True, "a label, 0 or 1"),
    "classes": Support(0, np.inf, True, "a class label from 0 to {high:g}"),
    "counts": Support(0, np.inf, True, "a count: 0, 1, 2, ..."),
}


class Distribution:
    """A distribution over y or, when its parameters are arrays, a batch of them.

    To add a family, write a subclass with ``log_prob``, ``sample``, ``mean`` and ``mode`` (the last two as properties
    or plain attributes). Set its ``support`` to the values that y can take: "real" (the default), "positive", "unit"
    (0 to 1), "counts" (0, 1, 2, ...), "binary" (0 or 1) or "classes" (0 to K − 1). Its ``__init__`` need not call
    ``super()``, and may raise ``ValueError`` for an invalid parameter.
    """

    support: str = "real"

    def __init_subclass__(cls) -> None:
        if "__init__" not in vars(cls) or cls.__module__.startswith("mlteach."):
            return
        initialise = cls.__init__

        @wraps(initialise)
        def checked(self: Any, *args: Any, **kwargs: Any) -> None:
            # The package's families raise InvalidParameter. Give a learner's ValueError that meaning too.
            try:
                initialise(self, *args, **kwargs)
            except ValueError as error:
                raise InvalidParameter(str(error), getattr(error, "valid", False)) from error

        cls.__init__ = checked  # type: ignore[method-assign]

    def log_prob(self, y: ArrayLike) -> Array:
        """The log of the density at y, or of its probability if y is discrete. y broadcasts against the batch."""
        raise NotImplementedError(f"{type(self).__name__} needs a method log_prob(self, y).")

    def sample(self, rng: np.random.Generator, size: Size = None) -> Any:
        """Draw one value for each member of the batch or, as in NumPy, an array of shape ``size``."""
        raise NotImplementedError(f"{type(self).__name__} needs a method sample(self, rng).")

    @cached_property
    def mean(self) -> Any:
        """The expected value of y."""
        raise NotImplementedError(f"{type(self).__name__} needs a property called mean.")

    @cached_property
    def mode(self) -> Any:
        """The most probable value of y."""
        raise NotImplementedError(f"{type(self).__name__} needs a property called mode.")

    @cached_property
    def batch_shape(self) -> Shape:
        """The shape to which the parameters broadcast, leaving out any axis of classes."""
        with np.errstate(all="ignore"):
            return np.shape(self.log_prob(np.array(0.0 if self._values().discrete else 0.5)))

    def __repr__(self) -> str:
        name = type(self).__name__
        shown = [(key, getattr(self, key)) for key in signature(type(self)).parameters if hasattr(self, key)]
        with np.printoptions(precision=4, threshold=6, edgeitems=2):
            return f"{name}({', '.join(f'{key}={np.asarray(value)}' for key, value in shown)})"

    # The rest serves sums and integrals over y. The defaults need only the public members above.

    def _values(self) -> Support:
        if not isinstance(self.support, str) or self.support not in SUPPORTS:
            raise ValueError(f"{type(self).__name__}.support is {self.support!r}. Choose one of {list(SUPPORTS)}.")
        values = SUPPORTS[self.support]
        return values._replace(high=self._last_class()) if self.support == "classes" else values

    def _last_class(self) -> float:
        mass = np.zeros(())
        for label in range(10_000):
            mass = mass + np.exp(self.log_prob(np.array(label)))
            if not (mass < 1 - 1e-14).any():
                return label
        raise ValueError(f"The probabilities of {type(self).__name__} do not sum to 1. Check its log_prob.")

    def _checked(self, y: ArrayLike) -> Array:
        """y as floats, provided that it lies in the support."""
        y = as_numbers(y, "y")
        low, high, discrete, description = self._values()
        wrong = ~((y >= low) & (y <= high)) | (discrete and y != np.floor(y))
        if wrong.any():
            raise ValueError(
                f"For {type(self).__name__}, y must be {description.format(high=high)}, but it holds {y[wrong][0]:g}. "
                "Recode y, or choose a distribution that suits it."
            )
        return y

    def _log_density(self, origin: Array, offset: Array | float = 0.0) -> Array:
        """``log_prob(origin + offset)``, but −inf outside the support. A tiny offset is never rounded away."""
        y = origin + np.sign(offset) * np.maximum(np.abs(offset), np.abs(np.spacing(origin)))
        low, high, _, _ = self._values()
        inside = np.clip(y, low, high)
        return np.where(y == inside, self.log_prob(inside), -np.inf)

    def _parts(self) -> list[tuple[Array, "Distribution"]]:
        """The weighted pieces of which this is a mixture."""
        return [(np.ones(()), self)]

    def _landmarks(self) -> list[tuple[Array, Array]]:
        """Places where the mass lies, each with a rough width."""
        draws = np.sort(self._draw(np.random.default_rng(0), (21, *self.batch_shape)), axis=0).astype(float)
        mode = as_numbers(self.mode, f"{type(self).__name__}.mode (a property, not a method)")
        width = np.maximum(draws[15] - draws[5], abs(np.spacing(draws[10])))
        return [(centre, width) for centre in (np.where(np.isfinite(mode), mode, draws[10]), draws[2], draws[18])]

    def _draw(self, rng: np.random.Generator, shape: Shape) -> Any:
        """Independent draws of a given shape, even from a ``sample`` that takes no size."""
        if "size" in signature(self.sample).parameters:
            return self.sample(rng, size=shape)
        batch = (1,) * (len(shape) - len(self.batch_shape)) + self.batch_shape
        repeats = [wanted // held for wanted, held in zip(shape, batch, strict=True)]
        draws = np.array([np.broadcast_to(self.sample(rng), batch).ravel() for _ in range(prod(repeats))])
        return draws[np.arange(prod(repeats)).reshape(repeats), np.arange(prod(batch)).reshape(batch)]


def as_distribution(value: object, role: str = "The model's result") -> Distribution:
    """Return ``value`` if it is a distribution."""
    if not isinstance(value, Distribution):
        raise ValueError(
            f"{role} must be a distribution, such as ml.Normal(prediction, sigma), but it is of type "
            f"{type(value).__name__}. A family of your own must be a subclass of ml.Distribution."
        )
    return value


def common_shape(*shapes: Shape) -> Shape:
    """The shape to which several parameters or batches broadcast."""
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        raise ValueError(f"The shapes {shapes} do not broadcast. Give each one value, or one for each row.") from None
