import pytest
from scipy import stats

import mlteach as ml
from mlteach.explorers.shared.straight_truth import sample
from tests.explorers.driving import drive, press, shown

X, Y = sample(150, seed=47)


def test_first_look():
    def expected(w, b):
        truth, model = (lambda x: ml.Normal(0.8 * x + 0.5, 0.6)), (lambda x: ml.Normal(w * x + b, 0.6))
        return {
            "loss": -stats.norm.logpdf(Y, w * X + b, 0.6).mean(),
            "KL from the truth": ml.conditional_kl(truth, model, ml.Normal(0, 1)),
        }

    drive(ml.explorers.first_look(), expected)


def test_the_lowest_loss_is_nearly_but_not_quite_the_truth():
    explorer = ml.explorers.first_look()
    best, line = press(explorer, "Go to the lowest loss"), stats.linregress(X, Y)
    assert best == pytest.approx({"w": line.slope, "b": line.intercept})
    assert 0 < shown(explorer)["KL from the truth"] < 0.02
