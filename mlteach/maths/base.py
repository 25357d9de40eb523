"""What every distribution has in common."""

from collections.abc import Callable
from functools import cached_property, wraps
from inspect import signature
from math import prod
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mlteach.maths.checks.inputs import Array, InvalidParameter, as_numbers

Shape: TypeAlias = tuple[int, ...]
Size: TypeAlias = int | Shape | None
Model: TypeAlias = Callable[..., Any]  # from x and parameters to a distribution, which may be SciPy's


class Support(NamedTuple):
    """The values that y can take. The ends are numbers, or arrays with an entry for each member of a batch."""

    low: Any
    high: Any
    kind: Literal["continuous", "counts", "binary", "classes"]
    description: str | None = None
    """What y must be. None if the ends may move with the parameters, so that a y outside is no fault in the data."""

    @property
    def discrete(self) -> bool:
        return self.kind != "continuous"

    def holds(self, y: Array) -> Any:
        return (y >= self.low) & (y <= self.high) & (not self.discrete or y == np.floor(y))


SUPPORTS = {  # narrowest first, within each kind
    "unit": Support(0, 1, "continuous", "between 0 and 1"),
    "positive": Support(0, np.inf, "continuous", "positive or zero"),
    "real": Support(-np.inf, np.inf, "continuous", "a real number"),
    "binary": Support(0, 1, "binary", "a label, 0 or 1"),
    "classes": Support(0, np.inf, "classes", "a class label from 0 to {high:g}"),
    "counts": Support(0, np.inf, "counts", "a count: 0, 1, 2, ..."),
    "integers": Support(-np.inf, np.inf, "counts", "a whole number"),
}


class Distribution:
    """A distribution over y or, when its parameters are arrays, a batch of them.

    To add a family, write a subclass with ``log_prob``, ``sample``, ``mean`` and ``mode`` (the last two as properties
    or plain attributes). Set its ``support`` to the values that y can take: "real" (the default), "positive", "unit"
    (0 to 1), a pair ``(low, high)`` for any other interval, "counts" (0, 1, 2, ...), "integers", "binary" (0 or 1) or
    "classes" (0 to K − 1). Set the pair in ``__init__`` if it depends on the parameters. ``__init__`` need not call
    ``super()``, and may raise ``ValueError`` for an invalid parameter.

    Set ``normalised = False`` if ``log_prob`` is a likelihood and no density, as for censored data. Such a family can
    be fitted and explored, but has no KL.
    """

    support: Any = "real"
    normalised: bool = True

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
        raise NotImplementedError(f"{type(self).__name__} needs a method sample(self, rng, size=None).")

    @cached_property
    def mean(self) -> Any:
        """The expected value of y."""
        raise NotImplementedError(f"{type(self).__name__} needs a property called mean, or self.mean = ...")

    @cached_property
    def mode(self) -> Any:
        """The most probable value of y."""
        raise NotImplementedError(f"{type(self).__name__} needs a property called mode, or self.mode = ...")

    @cached_property
    def batch_shape(self) -> Shape:
        """The shape to which the parameters broadcast, leaving out any axis of classes."""
        low, high, kind, _ = self._values()
        some_y = np.clip(0.5 if kind == "continuous" else 0.0, low, high)
        with np.errstate(all="ignore"):
            return self._raw_log_prob(np.asarray(some_y)).shape

    def __repr__(self) -> str:
        name = type(self).__name__
        shown = [(key, getattr(self, key)) for key in signature(type(self)).parameters if hasattr(self, key)]
        with np.printoptions(precision=4, threshold=6, edgeitems=2):
            return f"{name}({', '.join(f'{key}={np.asarray(value)}' for key, value in shown)})"

    # The rest serves sums and integrals over y. The defaults need only the public members above.

    def _name(self) -> str:
        return type(self).__name__

    def _is_users(self) -> bool:
        """Was ``log_prob`` written outside the package?"""
        return not str(getattr(self.log_prob, "__module__", "")).startswith("mlteach.maths.")

    def _values(self) -> Support:
        support = self.support
        if isinstance(support, str) and support in SUPPORTS:
            named = SUPPORTS[support]
            return named._replace(high=self._last_class()) if support == "classes" else named
        if not isinstance(support, tuple | list) or len(support) != 2:
            raise ValueError(
                f"{self._name()}.support is {support!r}. Choose one of {list(SUPPORTS)}, or give a pair (low, high)."
            )
        low, high = (as_numbers(end, f"{self._name()}.support") for end in support)
        if not (valid := low < high).all():
            raise InvalidParameter(f"{self._name()}.support must be (low, high), with low below high.", valid)
        fixed = support is type(self).support and not valid.ndim
        return Support(low, high, "continuous", f"between {low:g} and {high:g}" if fixed else None)

    def _summary(self, name: str) -> Array:
        """The mean or the mode, as floats."""
        if callable(value := getattr(self, name)):
            raise ValueError(f"{self._name()}.{name} is a method, but must be a value. Write @property above its def.")
        if value is None:
            raise ValueError(f"{self._name()}.{name} is None. Is a return missing?")
        return as_numbers(value, f"{self._name()}.{name}")

    def _raw_log_prob(self, y: Array) -> Array:
        if (log_prob := self.log_prob(y)) is None:
            raise ValueError(f"{self._name()}.log_prob returned None. Is a return missing?")
        return as_numbers(log_prob, f"The result of {self._name()}.log_prob")

    def _last_class(self) -> float:
        """The last label that ``log_prob`` accepts or, if it accepts any, the one at which the total reaches 1."""

        def probability(label: int) -> Array | None:
            try:
                return np.exp(self._raw_log_prob(np.array(label)))
            except (IndexError, ValueError):
                return None

        mass, accepts_any = np.exp(self._raw_log_prob(np.array(0))), probability(10**6) is not None
        for label in range(10_000):
            if (accepts_any and not (mass < 1 - 1e-14).any()) or (following := probability(label + 1)) is None:
                return label
            mass = mass + following
        raise ValueError(f"The total probability of {self._name()} is {mass.min():.3g}, not 1. Check its log_prob.")

    def _checked(self, y: ArrayLike) -> Array:
        """y as floats, provided that some choice of parameters could allow it."""
        y, values = as_numbers(y, "y"), self._values()
        if values.description is None:
            values = SUPPORTS["integers" if values.discrete else "real"]
        if (wrong := ~values.holds(y)).any():
            raise ValueError(
                f"For {self._name()}, y must be {str(values.description).format(high=values.high)}, but it holds "
                f"{y[wrong][0]:g}. Recode y, or choose a distribution that suits it."
            )
        return y

    def _log_likelihood(self, y: Array) -> Array:
        """``log_prob`` of data, which is −inf beyond an end that moves with the parameters."""
        y, values = self._checked(y), self._values()
        if values.description is not None or values.holds(y).all():
            return self._raw_log_prob(y)
        return self._log_prob_anywhere(y)

    def _log_prob_anywhere(self, y: Array) -> Array:
        """``log_prob``, but −inf beyond the ends of the support."""
        low, high, _, _ = self._values()
        inside = np.clip(y, low, high)
        return np.where(y == inside, self._raw_log_prob(inside), -np.inf)

    def _log_density(self, origin: Array, offset: Array | float = 0.0) -> Array:
        """``log_prob(origin + offset)``, but −inf outside the support. A tiny offset is never rounded away."""
        step = np.sign(offset) * np.maximum(np.abs(offset), np.abs(np.spacing(origin)))
        return self._log_prob_anywhere(origin + step)

    def _parts(self) -> list[tuple[Array, "Distribution"]]:
        """The weighted pieces of which this is a mixture."""
        return [(np.ones(()), self)]

    def _landmarks(self) -> list[tuple[Array, Array]]:
        """Places where the mass lies, each with a rough width."""
        draws = np.sort(self._draw(np.random.default_rng(0), (21, *self.batch_shape)), axis=0).astype(float)
        mode = self._summary("mode")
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


def broadcasts_to(batch: Shape, shape: Shape) -> bool:
    """Can a batch be stretched to this shape, leaving the shape as it is?"""
    pairs = zip(reversed(batch), reversed(shape), strict=False)
    return len(batch) <= len(shape) and all(held in (1, wanted) for held, wanted in pairs)


def common_shape(*shapes: Shape) -> Shape:
    """The shape to which several parameters or batches broadcast."""
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        raise ValueError(f"The shapes {shapes} do not broadcast. Give each one value, or one for each row.") from None
