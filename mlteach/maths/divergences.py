"""Entropy, cross-entropy and KL divergence, each computed from its definition for any families."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlteach.maths.base import Distribution, Model, common_shape
from mlteach.maths.checks.adapter import as_distribution, is_distribution
from mlteach.maths.checks.inputs import Array, InvalidParameter
from mlteach.maths.checks.labels import in_row_order_of, require_counts, shared_labels, warn_of_pairing_by_position
from mlteach.maths.distributions import Categorical
from mlteach.maths.integration.expectation import Expectation, Score


def entropy(p: Distribution | ArrayLike, base: float = np.e) -> Any:
    """H(p) = −E log p(y), the average surprise of a draw from p.

    ``p`` is a distribution or a probability vector. The result is in nats, or in bits with ``base=2``. It is a float,
    or an array for a batch. The entropy of a density can be negative.
    """
    p = _distribution(p)
    return cross_entropy(p, p, base)


def cross_entropy(p: Distribution | ArrayLike, q: Distribution | ArrayLike, base: float = np.e) -> Any:
    """H(p, q) = −E log q(y), the average surprise under q of a draw from p. The arguments are those of ``kl``."""
    return _in_base(_expect(p, q, lambda y, log_p, log_q: -log_q), base)


def kl(p: Distribution | ArrayLike, q: Distribution | ArrayLike, base: float = np.e) -> Any:
    """KL(p ‖ q) = E [log p(y) − log q(y)], where y is drawn from p.

    ``p`` and ``q`` are distributions of any families, both continuous or both discrete, or probability vectors. The
    result is in nats, or in bits with ``base=2``. It is a float, or an array for batches, which broadcast. It is
    infinite if q rules out something that p allows, or if the integral diverges. Probabilities in a pandas Series, a
    DataFrame or a dict pair by label.
    """
    return _in_base(np.maximum(_expect(p, q, lambda y, log_p, log_q: log_p - log_q), 0), base)


def conditional_kl(truth: Model, model: Model, p_x: Distribution | ArrayLike, base: float = np.e) -> float:
    """The average of KL(truth(x) ‖ model(x)) over x drawn from ``p_x``.

    ``truth`` and ``model`` map a 1-D array of x to a distribution over y for each entry. ``p_x`` is one distribution,
    continuous or discrete, or a probability vector.
    """
    p_x = _distribution(p_x)
    return float(_in_base(_over_x(truth, model, p_x, p_x, lambda p, q, log_p_x, log_q_x: kl(p, q)), base))


def joint_kl(
    truth: Model,
    model: Model,
    p_x: Distribution | ArrayLike,
    q_x: Distribution | ArrayLike | None = None,
    base: float = np.e,
) -> float:
    """KL(p(x) p(y|x) ‖ q(x) q(y|x)), as a double integral or sum over x and y.

    ``truth``, ``model`` and ``p_x`` are as in ``conditional_kl``. ``q_x`` is the model's distribution of x, which is
    ``p_x`` unless given. The chain rule is not used, so agreement with it is evidence.
    """

    def over_y(p: Distribution, q: Distribution, log_p_x: Array, log_q_x: Array) -> Array:
        def log_ratio_of_joints(y: Array, log_p_y: Array, log_q_y: Array) -> Array:
            return (log_p_x + log_p_y) - (log_q_x + log_q_y)

        return Expectation(*_paired(p, q), log_ratio_of_joints, log_p_x.shape).value()

    return float(_in_base(_over_x(truth, model, *_paired(p_x, p_x if q_x is None else q_x), over_y), base))


def _over_x(truth: Model, model: Model, p_x: Distribution, q_x: Distribution, inner: Callable[..., Array]) -> Array:
    if not (callable(truth) and callable(model)):
        raise ValueError("truth and model must be functions of x, such as lambda x: ml.Normal(2 * x, 1).")
    if p_x.batch_shape or q_x.batch_shape:
        raise ValueError("p_x and q_x must each be one distribution of a single number x. Give them scalar parameters.")

    def score(x: Array, log_p_x: Array, log_q_x: Array) -> Array:
        scores, wanted = np.zeros(x.shape), ~np.isnan(x)
        if wanted.any():
            inputs = x[wanted].astype(int if p_x._values().discrete else float)
            p, q = as_distribution(truth(inputs), "truth(x)"), as_distribution(model(inputs), "model(x)")
            if not {p.batch_shape, q.batch_shape} <= {(), (1,), inputs.shape}:
                raise ValueError("truth and model must give one distribution for each x. Keep x one-dimensional.")
            scores[wanted] = inner(p, q, log_p_x[wanted], log_q_x[wanted])
        return scores

    return np.maximum(Expectation(p_x, q_x, score, (), over_x=True).value(), 0)


def _expect(p: Distribution | ArrayLike, q: Distribution | ArrayLike, score: Score) -> Array:
    p, q = _paired(p, q)
    return Expectation(p, q, score, common_shape(p.batch_shape, q.batch_shape)).value()


def _paired(first: Any, second: Any) -> tuple[Distribution, Distribution]:
    """Two distributions, with their classes in one order if they came from labelled tables."""
    p, q = _distribution(first), _distribution(in_row_order_of(first, second))
    tables = [dist for dist in (p, q) if isinstance(dist, Categorical) and dist._labels]
    if len(tables) == 2:
        labels = shared_labels(tables[0]._labels, tables[1]._labels)
        return tables[0]._over(labels), tables[1]._over(labels)
    if tables and tables[0]._accidental_order:
        warn_of_pairing_by_position(tables[0]._labels, "the other distribution", stacklevel=4)
    if not (isinstance(p, Categorical) and isinstance(q, Categorical)):
        for table in tables:
            require_counts(table._labels)
        return p, q
    if p._values() != q._values():  # a die's faces, labelled 1 to 6, against a plain list of six
        p, q = (dist._over(list(dist._labels)) if dist._labels else dist for dist in (p, q))
    return p, q


def _distribution(value: Any) -> Distribution:
    if is_distribution(value) or value is None:
        dist = as_distribution(value, "Each of p and q")
        if not dist.normalised:
            raise ValueError(f"{dist._name()} has normalised = False: it is no density, so it has no KL or entropy.")
        return dist
    if callable(value):
        raise ValueError(
            "Got a function where a distribution belongs. Call the model at some x, or use conditional_kl."
        )
    try:
        return Categorical(probs=value)
    except InvalidParameter as error:
        raise InvalidParameter(
            f"Numbers in place of a distribution are read as its probs, not as data. {error}"
        ) from None


def _in_base(nats: Array, base: float) -> Any:
    if not 1 < base < np.inf:
        raise ValueError(f"base must be greater than 1, but it is {base}. Use base=2 for bits.")
    result = nats / np.log(base) + 0.0  # adding zero turns −0.0 into 0.0
    return result if result.ndim else float(result)
