import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import mlteach as ml
from mlteach.explorers.shared.straight_truth import sample
from tests.explorers.driving import drive, inside, move, panels, press, shown

ENGEL = ml.datasets.load("engel") / 1000
X, Y = ENGEL.income.to_numpy()[1::2], ENGEL.food_expenditure.to_numpy()[1::2]
X_HELD, Y_HELD = ENGEL.income.to_numpy()[::2], ENGEL.food_expenditure.to_numpy()[::2]


def households(a, line):
    fit = sm.WLS(Y, sm.add_constant(X), weights=X ** (-2 * a) if line == "weighted" else 1).fit()
    (b, w), scale = fit.params, stats.norm.fit(fit.resid / X**a, floc=0)[1]
    inside = np.abs(Y_HELD - w * X_HELD - b) <= scale * X_HELD**a
    return {
        "slope w": w,
        "training NLL": -stats.norm.logpdf(Y, w * X + b, scale * X**a).mean(),
        "held-out NLL": -stats.norm.logpdf(Y_HELD, w * X_HELD + b, scale * X_HELD**a).mean(),
        "within ±σ": ", ".join(f"{third.mean():.0%}" for third in np.split(inside[np.argsort(X_HELD)], [40, 79])),
    }


def test_learned_band():
    drive(ml.explorers.learned_band(), households)


def test_the_lowest_nll_is_the_joint_fit_of_all_four_parameters():
    def model(x, w, b, a, c):
        return ml.Normal(w * x + b, np.exp(c) * x**a)

    explorer, joint = ml.explorers.learned_band(), ml.fit(model, X, Y, dict.fromkeys("wbac", 0))
    assert press(explorer, "Go to the lowest NLL")["a"] == pytest.approx(joint.params["a"], abs=1e-4)
    assert shown(explorer)["slope w"] == pytest.approx(joint.params["w"], abs=1e-3)
    assert shown(explorer)["training NLL"] == pytest.approx(joint.nll, abs=1e-3)


def test_error_bars_alone_bring_about_half_the_gain():
    explorer = ml.explorers.learned_band()
    constant, gains = shown(explorer)["held-out NLL"], []
    for line in ("weighted", "least squares"):
        a = press(move(explorer, line=line), "Go to the lowest NLL")["a"]
        below, at, above = (households(a + change, line)["training NLL"] for change in (-0.01, 0, 0.01))
        assert at < min(below, above)
        gains.append(constant - shown(explorer)["held-out NLL"])
    assert gains[1] / gains[0] == pytest.approx(0.5, abs=0.1)


def test_no_held_out_residual_leaves_its_panel():
    panel = panels(ml.explorers.learned_band())[1]
    for a in np.linspace(0, 1.7, 18):
        residuals = Y_HELD - np.polyval(np.polyfit(X, Y, 1, w=X**-a), X_HELD)
        assert inside(panel, X_HELD, residuals)


def test_collapsing_sigma():
    (x, y), (x_held, y_held) = sample(12, seed=47), sample(1000, seed=10)
    at, height = sorted(zip(x, y, strict=True))[1]
    ols, pivoted = sm.OLS(y, sm.add_constant(x)).fit(), sm.OLS(y - height, x - at).fit()
    means = {
        "least squares": lambda x: ols.predict(sm.add_constant(x)),
        "through the point": lambda x: height + pivoted.predict(x - at),
    }

    def expected(depth, line):
        usual = np.std(ols.resid)
        dip = np.where(np.abs(x_held - at) < 0.4, (1 - ((x_held - at) / 0.4) ** 2) ** 2, 0)
        return {
            "σ at the point": usual / np.exp(depth),
            "training NLL": -stats.norm.logpdf(y, means[line](x), usual / np.exp(depth * (x == at))).mean(),
            "held-out NLL": -stats.norm.logpdf(y_held, means[line](x_held), usual / np.exp(depth * dip)).mean(),
        }

    explorer = ml.explorers.collapsing_sigma()
    drive(explorer, expected)
    depth = press(explorer, "Best dip for least squares")["depth"]
    below, best, above = (expected(depth + change, "least squares") for change in (-0.01, 0, 0.01))
    assert best["training NLL"] < min(below["training NLL"], above["training NLL"])
    assert best["held-out NLL"] > expected(0, "least squares")["held-out NLL"]


def test_through_the_point_the_training_loss_falls_by_depth_over_n_as_the_held_out_loss_soars():
    explorer = ml.explorers.collapsing_sigma()  # it starts in the case that the lesson asks about
    level, deep = (shown(move(explorer, depth=depth)) for depth in (0, 6))
    assert level["training NLL"] - deep["training NLL"] == pytest.approx(6 / 12, abs=1e-3)
    assert deep["held-out NLL"] > 1000 * level["held-out NLL"]
