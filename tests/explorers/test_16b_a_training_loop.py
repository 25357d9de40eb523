from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

import mlteach as ml
from mlteach.explorers.a_training_loop import SLIPS
from mlteach.explorers.shared import straight_truth as truth
from tests.explorers.driving import drive, move


def test_minibatch_descent():
    x, y = truth.sample(256, seed=47)
    orders = np.argsort(np.random.default_rng(0).random((60, 256)), axis=1)

    def expected(w, b, batch, rate):
        theta, losses, kls = np.array([w, b]), [], []
        for rows in orders[:, :batch]:
            inputs = np.column_stack([x[rows], np.ones(batch)])
            theta = theta + rate * inputs.T @ (y[rows] - inputs @ theta) / batch / truth.TRUE_SIGMA**2
            losses.append(-stats.norm.logpdf(y, theta[0] * x + theta[1], truth.TRUE_SIGMA).mean())
            kls.append(truth.line_kl(*theta, truth.TRUE_SIGMA))
        return {
            "rows read": 60 * batch,
            "loss, last 20 steps": np.mean(losses[-20:]),
            "KL, last 20": np.mean(kls[-20:]),
        }

    drive(ml.explorers.minibatch_descent(), expected)


def test_the_training_log_starts_at_even_guessing_and_every_slip_shows():
    text = ml.datasets.load_alice()[:130_000]
    counting = stats.entropy(list(Counter(pairwise(text)).values())) - stats.entropy(list(Counter(text[:-1]).values()))
    explorer = ml.explorers.training_log().scene
    drive(explorer, lambda **_: explorer.numbers)  # the numbers are judged below
    guessing = np.log(70)
    assert list(move(explorer, step=0).numbers.values()) == pytest.approx([guessing, guessing, guessing - counting])

    right, no_zero_grad, padded, too_fast = (move(explorer, step=300, slip=slip).numbers for slip in SLIPS)
    assert 0 < right["KL"] < 0.1 and right["printed loss"] == pytest.approx(counting, abs=0.2)
    assert min(no_zero_grad["KL"], too_fast["KL"]) > 3 * right["KL"]
    assert padded["printed loss"] < counting - 0.5 and padded["KL"] == right["KL"]
