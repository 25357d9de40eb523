"""Maximum-likelihood fitting of a model that is a plain function."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlteach.maths.base import Model
from mlteach.maths.checks.inputs import Array
from mlteach.maths.checks.normalisation import warn_if_unnormalised
from mlteach.maths.curvature import Curvature
from mlteach.maths.losses import require_no_underflow
from mlteach.maths.optimiser.objective import Objective
from mlteach.maths.optimiser.search import Ending, search

CONVERGED = "Converged: no nearby step lowers the loss."


@dataclass(frozen=True, repr=False, eq=False)
class Fit:
    """The result of ``fit``."""

    params: dict[str, Any]
    """The best parameters found, in the same form as ``start``."""
    nll: float
    """The mean negative log-likelihood of the data there, in nats, without any prior."""
    path: list[dict[str, Any]]
    """The parameters after each step that lowered the loss, from ``start`` to ``params``."""
    converged: bool
    """Whether the search ended at a minimum."""
    message: str
    """Why the search ended."""
    _curvature: Curvature | None = None

    @property
    def standard_errors(self) -> dict[str, Any]:
        """The standard error of each parameter, in the form of ``params``, from the curvature of the summed loss.

        That loss includes any prior. At a kink, a wall or a flat direction there are none, and this is an error.
        """
        return self._required_curvature().standard_errors()

    def standard_error_of(self, function: Callable[..., Any]) -> Any:
        """The standard error of a smooth function of the parameters, which takes those that it needs by name.

        ``best.standard_error_of(lambda skill: skill[7] - skill[0])`` allows for the two estimates erring together. A
        function that returns an array gets an array. This is the delta method, which treats the function as straight.
        """
        return self._required_curvature().standard_error_of(function)

    def _required_curvature(self) -> Curvature:
        if self._curvature is None:
            reason = "it was saved by an earlier mlteach" if self.converged else "it did not converge"
            raise ValueError(f"This fit has no standard errors, because {reason}. {self.message}")
        return self._curvature

    def __repr__(self) -> str:
        if not self.converged:  # where a runaway search stops is an accident of rounding
            return f"Fit(converged=False, message={self.message!r})"
        params = ", ".join(
            f"{name!r}: " + (f"<array {value.shape}>" if np.ndim(value) else f"{value:.4g}")
            for name, value in self.params.items()
        )
        remark = "" if self.message == CONVERGED else f", message={self.message!r}"
        return f"Fit(params={{{params}}}, nll={self.nll:.4f}, converged=True{remark})"


def fit(
    model: Model,
    x: ArrayLike | None,
    y: ArrayLike,
    start: Mapping[str, ArrayLike],
    *,
    prior: Mapping[str, Any] | None = None,
    weights: ArrayLike | None = None,
) -> Fit:
    """Find the parameters that minimise the mean NLL of ``y`` under ``model(x, **params)``.

    ``start`` maps the name of each parameter to a number or an array. ``x`` reaches the model as floats, with a
    DataFrame's columns by name too, or as None for a model with no input. ``prior`` maps names of parameters to
    distributions, and adds −log prior to the summed NLL. ``weights`` has one number a row, and 2 counts the row twice.

    The data need no scaling, and the loss need not be smooth. A step to an invalid parameter, such as a negative σ, is
    rejected and the search goes on. If it ends anywhere but at a minimum, ``fit`` warns with what it saw, and
    ``converged`` is false. The search is local: with several minima, as in a mixture, the start decides which is found.
    """
    objective = Objective(model, x, y, start, prior, weights)
    with objective.progress, np.errstate(all="ignore"):
        objective.require_valid_start()
        points, ending = search(objective.landscape(), objective.start, lambda point: _is_bottomless(objective, point))
        require_no_underflow(objective.prediction(points[-1]), objective.y)  # or that wall would decide the result
        converged = ending.kind in ("minimum", "wall", "floor", "unused")
        curvature = Curvature(objective, ending.frame) if converged else None
        loss = float(objective.data_losses(points[-1]).sum() / objective.count)
        checked = points[-1:] if converged else [points[0], points[len(points) // 8], points[len(points) // 2]]
        unnormalised = warn_if_unnormalised(map(objective.prediction, checked), objective.y, stacklevel=3)
        is_density = not unnormalised and objective.prediction(points[-1]).normalised
        message = _message(objective, ending, is_density)
    if not converged:
        warnings.warn(f"fit did not converge. {message}", RuntimeWarning, stacklevel=2)
    path = [objective.params(point) for point in points]
    return Fit(path[-1], loss, path, converged, message, curvature)


def _is_bottomless(objective: Objective, point: Array) -> bool:
    """Is some density narrower than floating point can resolve, or the loss lower than any likelihood allows?"""
    dist, y = objective.prediction(point), objective.y
    losses = objective.data_losses(point) / (1 if objective.weights is None else objective.weights)
    if dist._values().discrete or not dist.normalised:
        return bool((losses < -1e30).any())
    narrowest = np.maximum(1e-12 * abs(y), 1e-100).reshape(len(y), -1)
    return bool((losses < np.log(narrowest).sum(axis=1)).any())


def _message(objective: Objective, ending: Ending, is_density: bool) -> str:
    """What was seen and what to try. It holds no value of a runaway parameter, which is an accident of rounding."""
    if ending.kind == "minimum":
        return CONVERGED
    names, point = objective.names(ending.concerns), ending.frame.point
    dist, losses = objective.prediction(point), objective.data_losses(point)
    if ending.kind == "wall":
        return f"Converged at the edge of the valid values of {names}: no valid step nearby lowers the loss."
    if ending.kind == "floor":
        return (
            f"Converged, but to one minimum of many: the loss stays the same with {names} further the same way. "
            "A prior would choose among them."
        )
    if ending.kind == "unused":
        return f"Converged, but no valid value tried for {names} had any effect on the loss."
    if ending.kind == "plateau":
        return (
            f"Small steps in {names} have no effect on the loss, though large ones do, so there is no slope to follow "
            "and a better value may lie elsewhere. Try other starts, or compute the loss on a grid. If the model has "
            "a jump, such as x > t, a steep sigmoid in its place gives a slope."
        )
    if ending.kind == "pinned":
        objective.refusal = "The loss is infinite."
        objective.rows(point + 1e-4 * (np.arange(len(point)) == np.argmax(ending.concerns)))
        return (
            f"The search cannot move {names}: a small step in one number, up or down, is invalid. {objective.refusal} "
            "Fix such a parameter in the model, or compute it from free ones, as logits= does for probabilities."
        )
    if ending.kind == "runaway":
        counted = losses if objective.weights is None else losses[objective.weights > 0]
        sure = is_density and dist._values().kind in ("binary", "classes") and counted.min() < 1e-6
        return (
            f"The search found no finite optimum: the loss never rises as it takes {names} further the same way. "
            + ("Labels are given a probability of 1, as when classes are separable. " if sure else "")
            + "Add a prior or more data, simplify the model, or try another start."
        )
    if ending.kind == "unfinished":
        return (
            f"The search gave up while the loss was still falling, with {names} still moving. There may be no optimum, "
            "as is common with a neural network. Try another start, a prior or a simpler model."
        )

    # The loss is bottomless or noisy.
    if not is_density and losses.min() < -15:
        return f"The loss kept falling, far below zero, as the search moved {names}. Check log_prob's signs and terms."
    spread = np.ptp(objective.y) or max(1, abs(objective.y).max())
    if not dist._values().discrete and losses.min() < np.log(1e-6 * spread):
        return (
            f"The search found no finite optimum: as it moved {names}, the density at some y kept growing, as when "
            "σ → 0 on points that the model fits exactly. Fix the scale, give it a prior, or add data."
        )
    touchy = objective.names(ending.frame.rounding >= ending.frame.rounding.max() / 10)
    return (
        f"Rounding in {touchy} changes the loss too much for the search to go on, so the loss may be wrong too. "
        "Look at params: a value that has grown huge, or has reached a place where a prior's density is infinite, "
        "suggests that there is no finite optimum. Other possible causes are a large offset in x or y, which you can "
        "subtract, and random numbers in the model."
    )
