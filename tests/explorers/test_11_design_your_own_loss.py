import runpy
from functools import cache

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import integrate, optimize, stats

import mlteach as ml
from mlteach.explorers.straight_truth import sample
from tests.explorers.driving import drive, move, press, shown
from tools.lesson_source import NOTEBOOKS

X, Y = sample(12, seed=55)
DESIGN = sm.add_constant(np.r_[X, 2.5])


@cache
def slopes(height, df):
    y, identity = np.r_[Y, height], np.eye(len(DESIGN))
    programme = optimize.linprog(
        np.r_[0, 0, np.ones(2 * len(y))],
        A_eq=np.c_[DESIGN, identity, -identity],
        b_eq=y,
        bounds=[(None, None)] * 2 + [(0, None)] * 2 * len(y),
    )
    student = optimize.brute(
        lambda theta: -stats.t.logpdf(y - DESIGN @ theta, df).sum(),
        [(-2, 3), (-2, 3)],
        Ns=11,
        finish=optimize.minimize,
    )
    return {
        "normal slope without the point": stats.linregress(X, Y).slope,
        "normal slope": sm.OLS(y, DESIGN).fit().params[1],
        "Laplace slope": programme.x[1],
        "Student's t slope": student[1],
    }


def test_outlier_pull():
    drive(ml.explorers.outlier_pull(), slopes)


def test_the_normal_line_follows_the_laplace_line_stays_and_the_t_line_lets_go():
    explorer = ml.explorers.outlier_pull()
    near, far = shown(explorer), shown(move(explorer, height=9))
    assert far["normal slope"] > near["normal slope"]
    assert far["Laplace slope"] == near["Laplace slope"]
    assert far["Student's t slope"] < near["Student's t slope"]
    thin_tailed = shown(move(explorer, df=100))
    assert thin_tailed["Student's t slope"] == pytest.approx(far["normal slope"], rel=0.15)


def test_a_point_in_line_changes_nothing():
    explorer = ml.explorers.outlier_pull()
    press(explorer, "Put the point in line")
    assert shown(explorer)["normal slope"] == shown(explorer)["normal slope without the point"]


@pytest.fixture(scope="module")
def lesson():
    return runpy.run_path(str(NOTEBOOKS / "source" / "11_design_your_own_loss.py"))


def gamma_nll(lesson, w, b, log_k):
    k = np.exp(log_k)
    return -stats.gamma.logpdf(lesson["food"], k, scale=np.exp(b) * lesson["income"] ** w / k).mean()


def test_the_lessons_own_family_has_the_right_kl_surface_and_fit(lesson):
    p, q = stats.gamma(4, scale=0.5), stats.norm(2, 1)
    divergence, _ = integrate.quad(lambda y: p.pdf(y) * (p.logpdf(y) - q.logpdf(y)), 0, np.inf)
    assert ml.kl(lesson["Gamma"](2, 4), ml.Normal(2, 1)) == pytest.approx(divergence, abs=1e-6)
    best = lesson["best"]
    assert lesson["surface"][0, -1] == pytest.approx(gamma_nll(lesson, 0.2, 0.5, best["log_k"]))
    family = sm.families.Gamma(sm.families.links.Log())
    glm = sm.GLM(lesson["food"], sm.add_constant(np.log(lesson["income"])), family).fit()
    assert [best["b"], best["w"]] == pytest.approx(list(glm.params), abs=1e-5)


def test_the_lessons_own_family_can_be_explored(lesson):
    ranges = {"w": (0.2, 1.2), "b": (-1, 0.5), "log_k": (1, 5)}
    explorer = ml.explore(lesson["spending"], lesson["income"], lesson["food"], **ranges)
    drive(explorer, lambda **params: {"mean NLL (nats)": gamma_nll(lesson, **params)})
    best = press(explorer, "Go to the best fit")
    assert best == pytest.approx(lesson["best"], abs=1e-4)
    too_low, too_high = (shown(move(explorer, b=best["b"] + change))["mean NLL (nats)"] for change in (-0.4, 0.4))
    assert too_low > too_high
